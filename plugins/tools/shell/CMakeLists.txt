slop_add_plugin(shell)
