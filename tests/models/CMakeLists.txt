# One program for each folder of tests that need the SystemC models.
foreach(area backend chip core sfpu)
  file(GLOB sources CONFIGURE_DEPENDS ${area}/*.cpp)
  if(sources)
    tensim_test(${area} SOURCES ${sources} LIBRARIES tensim_engine tensim_models)
  endif()
endforeach()
