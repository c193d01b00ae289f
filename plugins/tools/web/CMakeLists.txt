slop_add_plugin(web)
