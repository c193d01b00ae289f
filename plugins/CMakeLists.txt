slop_add_subdirectories(providers/*)
slop_add_subdirectories(agents/*)
slop_add_subdirectories(tools/*)
