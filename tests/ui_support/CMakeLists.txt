# The real window for every executable of tests/ui.
add_library(slop_ui_test_support STATIC window.cpp)
target_link_libraries(slop_ui_test_support PUBLIC slop_test_support slop_ui_objects)
slop_precompile(slop_ui_test_support widgets)

file(GLOB folders LIST_DIRECTORIES true RELATIVE "${PROJECT_SOURCE_DIR}/tests/ui" "${PROJECT_SOURCE_DIR}/tests/ui/*")
foreach(name IN LISTS folders)
  target_link_libraries(test_${name} PRIVATE slop_ui_test_support)
endforeach()
