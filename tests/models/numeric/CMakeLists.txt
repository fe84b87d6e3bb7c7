tensim_test(numeric
  SOURCES known_answers_test.cpp max_pool_test.cpp twin_test.cpp
  LIBRARIES tensim_numeric)
