find_package(CLI11 REQUIRED GLOBAL)

slop_add_module(cli slop_api CLI11::CLI11)

add_executable(mslop main.cpp)
target_link_libraries(mslop PRIVATE slop_host)
add_dependencies(mslop slop_runtime_files)
install(TARGETS mslop)
