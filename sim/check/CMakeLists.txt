file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tensim_check STATIC ${sources})
target_link_libraries(tensim_check PUBLIC tensim_models)
# An event passes through several of these files: as one unit they inline, and build faster.
set_target_properties(tensim_check PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(leftover_counters.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC 12 cannot follow an intrusive count, and takes each release for the last.
target_compile_options(tensim_check PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-use-after-free>)
