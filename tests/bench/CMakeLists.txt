add_executable(bench_bare_window EXCLUDE_FROM_ALL bare_window.cpp)
target_link_libraries(bench_bare_window PRIVATE Qt6::Widgets)

add_custom_target(benchmarks DEPENDS programs bench_bare_window bench_api fixture_frozen)
add_subdirectory(api)
