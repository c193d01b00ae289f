slop_add_module(protocol Boost::headers)
