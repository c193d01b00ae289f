slop_add_plugin(code)
