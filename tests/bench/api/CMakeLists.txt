add_executable(bench_api EXCLUDE_FROM_ALL main.cpp load.cpp load.h)
target_link_libraries(bench_api PRIVATE slop_test_support slop_ui)
add_dependencies(bench_api slop_runtime_files)
slop_precompile(bench_api widgets)
