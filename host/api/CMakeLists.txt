slop_add_module(api slop_runtime Qt6::WebSockets)
