add_unit_test(test_number symbolic)
add_unit_test(test_solver symbolic)
