find_package(CLI11 REQUIRED GLOBAL)

slop_add_module(cli slop_api CLI11::CLI11)
slop_optimise_for_size(slop_cli)

add_executable(mslop main.cpp)
target_link_libraries(mslop PRIVATE slop_cli slop_host)
add_dependencies(mslop slop_runtime_files)
install(TARGETS mslop)
