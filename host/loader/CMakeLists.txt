slop_add_module(loader slop_syntax ManualSlop::sdk)
