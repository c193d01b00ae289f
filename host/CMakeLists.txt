# Each module may use only those before it.
set(SLOP_MODULES protocol platform store workspace syntax loader gate context agent tracks runtime api cli)
set(SLOP_MODULES ${SLOP_MODULES} PARENT_SCOPE)

# All but the command line, which only mslop needs.
add_library(slop_host INTERFACE)
foreach(module IN LISTS SLOP_MODULES)
  add_subdirectory(${module})
  if(NOT module STREQUAL cli)
    target_link_libraries(slop_host INTERFACE slop_${module} $<TARGET_OBJECTS:slop_${module}>)
  endif()
endforeach()
add_subdirectory(runner)
