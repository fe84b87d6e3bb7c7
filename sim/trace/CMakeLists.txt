# The views of a run: timeline, waveform, instruction log and page.
find_package(nlohmann_json 3.9 REQUIRED)

# The page's files are compiled in, so that the C ABI libraries need none beside them.
foreach(name page.html page.css data.js timeline.js panels.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  string(MAKE_C_IDENTIFIER ${name} variable)
  file(READ page/${name} ${variable})
endforeach()
configure_file(page_text.cpp.in page_text.cpp @ONLY)
add_library(tensim_page STATIC ${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp)
target_include_directories(tensim_page PRIVATE ${PROJECT_SOURCE_DIR})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tensim_trace STATIC ${sources})
target_link_libraries(tensim_trace PUBLIC tensim_coverage tensim_profile tensim_report
                                   PRIVATE tensim_models tensim_page nlohmann_json::nlohmann_json)
