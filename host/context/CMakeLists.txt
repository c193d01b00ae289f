slop_add_module(context slop_gate)
