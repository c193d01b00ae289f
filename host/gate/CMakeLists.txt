slop_add_module(gate slop_loader)
