# GDB's remote protocol, with no socket and no simulator.
add_library(tensim_gdb STATIC gdb/commands.cpp gdb/packets.cpp gdb/queries.cpp gdb/session.cpp)
target_include_directories(tensim_gdb PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tensim_gdb PRIVATE fmt::fmt)

# The debugger, dumps and prints.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tensim_debug STATIC ${sources})
target_link_libraries(tensim_debug PUBLIC tensim_job PRIVATE tensim_engine tensim_gdb tensim_models)
