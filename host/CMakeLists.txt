# Each module may use only those before it.
set(SLOP_MODULES protocol platform store workspace syntax loader gate context agent tracks runtime api cli)
set(SLOP_MODULES ${SLOP_MODULES} PARENT_SCOPE)

add_library(slop_host INTERFACE)
foreach(module IN LISTS SLOP_MODULES)
  add_subdirectory(${module})
endforeach()
add_subdirectory(runner)
