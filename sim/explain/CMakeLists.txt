# Hang reports, the text of findings, and suppressions.
add_library(tensim_explain STATIC finding_text.cpp hang.cpp resources.cpp suppressions.cpp
                                  wait_graph.cpp)
target_link_libraries(tensim_explain PUBLIC tensim_engine PRIVATE tensim_models)
