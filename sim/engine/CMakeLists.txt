# The chip descriptions are compiled in, so that the C ABI libraries need no file beside them.
foreach(chip blackhole wormhole)
  set(description ${PROJECT_SOURCE_DIR}/configs/${chip}.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${description})
  file(READ ${description} ${chip}_yaml)
  string(REGEX REPLACE " *#[^\n]*" "" ${chip}_yaml "${${chip}_yaml}")  # Quicker to parse.
endforeach()
configure_file(built_in_chips.hpp.in built_in_chips.hpp @ONLY)

add_library(tensim_engine STATIC
  abstract_core.cpp
  abstract_memory.cpp
  chip_loader.cpp
  chip_parameters.cpp
  chip_settings.cpp
  core_explorer.cpp
  livelock.cpp
  possible_words.cpp
  progress.cpp
  scheduler.cpp
  simulator.cpp
  systemc_context.cpp)
target_include_directories(tensim_engine PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(tensim_engine PUBLIC tensim_input PRIVATE tensim_check tensim_models)
