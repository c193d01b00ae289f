# The real window for every executable of tests/ui.
add_library(slop_ui_test_support STATIC window.cpp)
target_link_libraries(slop_ui_test_support PUBLIC slop_test_support slop_ui_objects)
slop_precompile(slop_ui_test_support widgets)

file(GLOB folders LIST_DIRECTORIES true RELATIVE "${PROJECT_SOURCE_DIR}/tests/ui" "${PROJECT_SOURCE_DIR}/tests/ui/*")
foreach(name IN LISTS folders)
  target_link_libraries(test_${name} PRIVATE slop_ui_test_support)
endforeach()

# Runs the UI tests with screenshots on, and renews the pictures that docs/images already holds.
set(shots "${CMAKE_CURRENT_BINARY_DIR}/screenshots")
add_custom_target(screenshots USES_TERMINAL)
foreach(name IN LISTS folders)
  add_dependencies(screenshots test_${name})
  add_custom_command(TARGET screenshots POST_BUILD WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${CMAKE_COMMAND}" -E env "SLOP_SCREENSHOTS=${shots}" "$<TARGET_FILE:test_${name}>" -silent)
endforeach()
file(GLOB pictures CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/docs/images" "${PROJECT_SOURCE_DIR}/docs/images/*.png")
add_custom_command(TARGET screenshots POST_BUILD WORKING_DIRECTORY "${shots}"
  COMMAND "${CMAKE_COMMAND}" -E copy ${pictures} "${PROJECT_SOURCE_DIR}/docs/images")
