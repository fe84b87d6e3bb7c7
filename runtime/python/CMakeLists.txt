find_program(Python_EXECUTABLE python3 HINTS /usr/bin REQUIRED)
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

# The extension is the package's __init__, so that its type stubs can lie beside it.
set(package ${PROJECT_BINARY_DIR}/python/tensim)
python_add_library(tensim_python MODULE WITH_SOABI module.cpp)
target_sources(tensim_python PRIVATE cost.cpp device.cpp operations.cpp program.cpp tensor.cpp)
set_target_properties(
  tensim_python PROPERTIES OUTPUT_NAME __init__ LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_options(tensim_python PRIVATE -O1)
target_link_libraries(tensim_python PRIVATE tensim_runtime pybind11::headers)
configure_file(tensim.pyi ${package}/__init__.pyi COPYONLY)
file(TOUCH ${package}/py.typed)
