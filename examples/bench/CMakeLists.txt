# In a project of your own, begin with find_package(tensim REQUIRED).
add_compile_options(-O0) # These spend their time in the library.
set(CMAKE_CXX_VISIBILITY_PRESET default) # SystemC must find sc_main.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

foreach(example run_job remap_in_mid_pack)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE tensim::sim)
endforeach()

find_package(verilator QUIET)
if(NOT verilator_FOUND)
  message(STATUS "Verilator is missing, so the example rtl_lockstep is left out")
  return()
endif()

# Verilator's own verilate() would do, but as one translation unit this builds much faster.
set(verilated ${CMAKE_CURRENT_BINARY_DIR}/verilated)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS dest_mapper.sv)
execute_process(COMMAND ${VERILATOR_BIN} --sc -Wall --Mdir ${verilated}
                        ${CMAKE_CURRENT_SOURCE_DIR}/dest_mapper.sv COMMAND_ERROR_IS_FATAL ANY)
file(READ ${verilated}/Vdest_mapper_classes.mk makefile)
string(REGEX MATCHALL "\t[A-Za-z0-9_]+" parts "${makefile}")
list(TRANSFORM parts REPLACE "\t(.+)" "#include \"\\1.cpp\"\n")
list(JOIN parts "" parts)
file(CONFIGURE OUTPUT ${verilated}/all.cpp CONTENT "${parts}")
add_library(dest_mapper_rtl STATIC ${verilated}/all.cpp)
target_include_directories(dest_mapper_rtl SYSTEM PUBLIC ${verilated} ${VERILATOR_ROOT}/include)
target_compile_options(dest_mapper_rtl PRIVATE -w)
find_package(Threads REQUIRED)
target_link_libraries(dest_mapper_rtl PUBLIC tensim::sim Threads::Threads)

add_executable(rtl_lockstep rtl_lockstep.cpp)
target_link_libraries(rtl_lockstep PRIVATE dest_mapper_rtl)
