slop_sources(sources .)
add_library(slop_provider_common STATIC ${sources})
target_include_directories(slop_provider_common PUBLIC ..)
target_link_libraries(slop_provider_common PUBLIC ManualSlop::sdk_cxx)
slop_precompile(slop_provider_common plugin)

slop_share(data providers)
