slop_add_module(agent slop_context)
