add_script_test(test_tables)
set_property(TEST test_tables APPEND PROPERTY ENVIRONMENT OPENCL_INCLUDE_DIR=${OPENCL_INCLUDE_DIR})

if(CLLINT_BUILD_CLLINT)
  add_executable(write-odd-trace write_odd_trace.c)
  target_link_libraries(write-odd-trace PRIVATE trace)
  set_target_properties(write-odd-trace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_script_test(test_odd_values)
endif()
