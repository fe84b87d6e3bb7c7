# Defines tensim_systemc. SystemC links only with code that names the C++ standard the library was
# built with (Debian's is C++17), so try each until one links.
pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET GLOBAL systemc)
include(CheckCXXSourceCompiles)

add_library(tensim_systemc INTERFACE)
target_link_libraries(tensim_systemc INTERFACE PkgConfig::SYSTEMC)

block()
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::SYSTEMC)
  foreach(standard 201703L 202002L 201402L 201103L)
    set(CMAKE_REQUIRED_DEFINITIONS -DSC_CPLUSPLUS=${standard})
    check_cxx_source_compiles("#include <systemc>\nint sc_main(int, char**) { return 0; }"
                              SYSTEMC_LINKS_AS_${standard})
    if(SYSTEMC_LINKS_AS_${standard})
      target_compile_definitions(tensim_systemc INTERFACE SC_CPLUSPLUS=${standard})
      set(linked TRUE)
      break()
    endif()
  endforeach()
  if(NOT linked)
    message(FATAL_ERROR "SystemC does not link under any value of SC_CPLUSPLUS")
  endif()
endblock()
