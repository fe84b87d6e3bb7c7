# `cpack`, in the build folder, makes a Debian package of what Install.cmake installs.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The tensim project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "cycle-approximate simulator of Tenstorrent's Tensix cores")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs kernels on timed SystemC models of the Blackhole and Wormhole chips.
Has the tensim program, the device library, C++ libraries and a Python module.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)

# This adds the shared libraries that the binaries load. The list has the kernels' compiler, and
# what tensimConfig.cmake looks for.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends gcc-riscv64-unknown-elf pkg-config libboost-filesystem-dev libdw-dev libelf-dev
            libfmt-dev libhwy-dev libssl-dev libsystemc-dev libyaml-cpp-dev)
if(TARGET tensim_python)
  math(EXPR next_minor "${python_minor} + 1")
  list(APPEND depends "python3 (>= ${python_major}.${python_minor}~)"
       "python3 (<< ${python_major}.${next_minor})" python3-numpy)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, make | ninja-build")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb-multiarch, slurm-client")
include(CPack)
