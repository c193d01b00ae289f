slop_add_module(tracks slop_agent)
