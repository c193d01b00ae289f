slop_add_tests(fuzz "${CMAKE_CURRENT_SOURCE_DIR}/seeded" core)
target_sources(test_fuzz PRIVATE targets.cpp)

if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(fuzz_parsers libfuzzer.cpp targets.cpp)
  target_link_libraries(fuzz_parsers PRIVATE slop_host)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzz_parsers slop_runtime_files)
endif()
