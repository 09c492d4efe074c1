add_unit_test(test_expression diag)
add_unit_test(test_verify diag)
add_unit_test(test_learn diag)
add_script_test(test_matmul)
add_script_test(test_matmul_faults)
add_script_test(test_matmul_forms)

# Not a test: it makes the binaries that the tests of --binary load.
add_executable(save-binary save_binary.c)
target_link_libraries(save-binary PRIVATE diag)
set_target_properties(save-binary PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
