slop_add_plugin(files)
