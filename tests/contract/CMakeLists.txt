slop_add_tests(contract "${CMAKE_CURRENT_SOURCE_DIR}/suite" core)

add_library(abi_layout OBJECT abi_layout.cpp)
target_link_libraries(abi_layout PRIVATE ManualSlop::sdk)

function(slop_add_fixture name source)
  add_library(fixture_${name} MODULE "${source}")
  target_link_libraries(fixture_${name} PRIVATE ${ARGN})
  set_target_properties(fixture_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} UNITY_BUILD OFF
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/fixtures")
  target_compile_options(fixture_${name} PRIVATE -O0)
  add_dependencies(test_contract fixture_${name})
endfunction()

slop_add_fixture(unruly fixtures/unruly.cpp ManualSlop::sdk_cxx)
slop_add_fixture(future fixtures/future.c ManualSlop::sdk)
slop_add_fixture(sleeper fixtures/sleeper.c ManualSlop::sdk)
slop_add_fixture(frozen "${PROJECT_SOURCE_DIR}/examples/plugins/line-count/plugin.c")
target_include_directories(fixture_frozen PRIVATE abi_v1)
slop_add_fixture(ollama "${PROJECT_SOURCE_DIR}/examples/plugins/ollama/plugin.cpp" ManualSlop::sdk_cxx)
slop_add_fixture(tool_template "${PROJECT_SOURCE_DIR}/sdk/templates/tool/plugin.cpp" ManualSlop::sdk_cxx)
slop_add_fixture(provider_template "${PROJECT_SOURCE_DIR}/sdk/templates/provider/plugin.cpp" ManualSlop::sdk_cxx)

add_test(NAME installed_sdk
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed-sdk" "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
