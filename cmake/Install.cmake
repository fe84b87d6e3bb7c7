# What `cmake --install` copies. The folders below the prefix are fixed, because the parts find one
# another by relative paths.
include(CMakePackageConfigHelpers)

# The static libraries of this project that the given targets link, directly or not.
function(tensim_libraries_behind result)
  set(pending ${ARGN})
  set(seen)
  set(libraries)
  while(pending)
    list(POP_FRONT pending target)
    if(NOT TARGET ${target} OR target IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${target})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL STATIC_LIBRARY)
      list(APPEND libraries ${target})
    endif()
    get_target_property(linked ${target} INTERFACE_LINK_LIBRARIES)
    string(REGEX MATCHALL "tensim_[a-z0-9_]+" linked "${linked}")
    list(APPEND pending ${linked})
  endwhile()
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()

# Installs these headers' share of the source tree: whatever they include, directly or not.
function(tensim_install_headers_behind)
  set(pending ${ARGN})
  set(seen)
  while(pending)
    list(POP_FRONT pending header)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(STRINGS ${header} lines REGEX "^#include \"")
    string(REGEX MATCHALL "(llk|models|runtime|sim)/[^\"]+" included "${lines}")
    foreach(file IN LISTS included)
      if(NOT file IN_LIST seen)
        list(APPEND seen ${file})
        list(APPEND pending ${PROJECT_SOURCE_DIR}/${file})
        cmake_path(GET file PARENT_PATH folder)
        install(FILES ${file} DESTINATION include/tensim/${folder})
      endif()
    endforeach()
  endwhile()
endfunction()

# One archive, so that the internal division into libraries is no part of the interface.
tensim_libraries_behind(parts tensim_public_models tensim_public_runtime)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(tensim_archive STATIC ${objects})
add_dependencies(tensim_archive ${parts})
set_target_properties(tensim_archive PROPERTIES OUTPUT_NAME tensim LINKER_LANGUAGE CXX
                                                ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

install(TARGETS tensim DESTINATION bin)
install(TARGETS tensim_query DESTINATION libexec)
install(TARGETS tensim_archive tensim_blackhole tensim_wormhole DESTINATION lib)

file(GLOB bench_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sim/bench/include/tensim/*.hpp)
install(FILES ${bench_headers} DESTINATION include/tensim)
install(FILES runtime/runtime.hpp DESTINATION include/tensim/runtime)
tensim_install_headers_behind(${PROJECT_SOURCE_DIR}/runtime/runtime.hpp ${bench_headers})

get_target_property(systemc_definitions tensim_systemc INTERFACE_COMPILE_DEFINITIONS)
configure_package_config_file(cmake/tensimConfig.cmake.in package/tensimConfig.cmake
                              INSTALL_DESTINATION lib/cmake/tensim)
write_basic_package_version_file(package/tensimConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION lib/cmake/tensim)

install(DIRECTORY llk configs DESTINATION share/tensim PATTERN tidy EXCLUDE)
install(DIRECTORY models/isa DESTINATION share/tensim/models PATTERN "disassembler.*" EXCLUDE)
install(FILES README.md LICENSE DESTINATION share/doc/tensim)
install(FILES LICENSE DESTINATION share/doc/tensim RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/tensim USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)

if(TARGET tensim_python)
  # Debian's Python looks there under both /usr and /usr/local.
  get_directory_property(python_major DIRECTORY runtime/python DEFINITION Python_VERSION_MAJOR)
  get_directory_property(python_minor DIRECTORY runtime/python DEFINITION Python_VERSION_MINOR)
  set(package lib/python${python_major}.${python_minor}/dist-packages/tensim)
  install(TARGETS tensim_python DESTINATION ${package})
  install(FILES ${PROJECT_BINARY_DIR}/python/tensim/__init__.pyi
                ${PROJECT_BINARY_DIR}/python/tensim/py.typed DESTINATION ${package})
endif()
