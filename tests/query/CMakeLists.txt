add_unit_test(test_words query)
