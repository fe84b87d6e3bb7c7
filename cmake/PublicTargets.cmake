# The targets that other projects link when tensim is a part of their build.
# tensimConfig.cmake.in defines the same names for an installation.
function(tensim_public_target name)
  add_library(tensim_public_${name} INTERFACE)
  add_library(tensim::${name} ALIAS tensim_public_${name})
  target_link_libraries(tensim_public_${name} INTERFACE ${ARGN})
  target_compile_features(tensim_public_${name} INTERFACE cxx_std_20)
  target_compile_definitions(tensim_public_${name}
                             INTERFACE "TENSIM_SHARE_FOLDER=\"${PROJECT_BINARY_DIR}/share/tensim\"")
endfunction()

tensim_public_target(models $<TARGET_NAME_IF_EXISTS:tensim_bench> tensim_models)
tensim_public_target(sim tensim::models)
tensim_public_target(runtime tensim_runtime)
add_executable(tensim::tensim ALIAS tensim)
