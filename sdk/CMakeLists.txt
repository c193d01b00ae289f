add_library(slop_sdk INTERFACE)
target_include_directories(slop_sdk INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
add_library(ManualSlop::sdk ALIAS slop_sdk)

add_library(slop_sdk_cxx INTERFACE)
target_link_libraries(slop_sdk_cxx INTERFACE slop_sdk nlohmann_json::nlohmann_json)
add_library(ManualSlop::sdk_cxx ALIAS slop_sdk_cxx)
