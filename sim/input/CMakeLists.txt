# Reading what users supply, with errors that name the file and line.
add_library(tensim_input STATIC files.cpp references.cpp text.cpp yaml_expansion.cpp
                                yaml_value.cpp)
target_link_libraries(tensim_input PUBLIC tensim_base PRIVATE yaml-cpp)
