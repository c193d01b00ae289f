# For check.py, which is run by hand.
add_executable(syntax_probe EXCLUDE_FROM_ALL probe.cpp)
target_link_libraries(syntax_probe PRIVATE slop_host)
add_dependencies(syntax_probe slop_runtime_files)
slop_precompile(syntax_probe core)
