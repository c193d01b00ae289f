add_library(slop_sdk INTERFACE)
target_include_directories(slop_sdk INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
add_library(ManualSlop::sdk ALIAS slop_sdk)

add_library(slop_sdk_cxx INTERFACE)
target_link_libraries(slop_sdk_cxx INTERFACE slop_sdk nlohmann_json::nlohmann_json)
add_library(ManualSlop::sdk_cxx ALIAS slop_sdk_cxx)

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/ManualSlopSDK")
configure_package_config_file(cmake/ManualSlopSDKConfig.cmake.in ManualSlopSDKConfig.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_BINDIR)
# The package's major version is the ABI's.
write_basic_package_version_file(ManualSlopSDKConfigVersion.cmake VERSION 1.0
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/manual-slop-sdk.pc.in manual-slop-sdk.pc @ONLY)

install(DIRECTORY include/ TYPE INCLUDE COMPONENT dev)
install(DIRECTORY schemas DESTINATION "${SLOP_SHARE_DIR}" COMPONENT dev)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/ManualSlopSDKConfig.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/ManualSlopSDKConfigVersion.cmake" DESTINATION "${package_dir}" COMPONENT dev)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/manual-slop-sdk.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig"
  COMPONENT dev)
slop_share(templates templates)
