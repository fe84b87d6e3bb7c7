add_subdirectory(engine)
add_subdirectory(job)
add_subdirectory(cli)
add_subdirectory(abi)
