# Quick, seeded runs. Each script takes a larger count, and its first seed, as arguments.
find_program(stress_python python3 REQUIRED)
add_test(NAME stress_kills COMMAND "${stress_python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/kills.py" 40)
add_test(NAME stress_soak COMMAND "${stress_python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/soak.py" 12)
set_tests_properties(stress_kills stress_soak PROPERTIES TIMEOUT 600
  ENVIRONMENT "SLOP_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/bench")
