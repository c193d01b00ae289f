add_executable(bench_bare_window EXCLUDE_FROM_ALL bare_window.cpp)
target_link_libraries(bench_bare_window PRIVATE Qt6::Widgets)

add_custom_target(benchmarks DEPENDS programs bench_bare_window fixture_frozen)
slop_add_subdirectories(*)
if(TARGET bench_api)
  add_dependencies(benchmarks bench_api)
endif()
