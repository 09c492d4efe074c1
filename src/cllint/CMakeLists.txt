file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(cllint ${sources})
target_link_libraries(cllint PRIVATE host rules kernel project fix report replay)
add_dependencies(cllint cllint-worker)
