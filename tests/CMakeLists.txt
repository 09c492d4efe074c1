# Each folder here tests one part of the product.
require_library(CMOCKA cmocka libcmocka-dev)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# add_unit_test(NAME [LIBRARY...]): the cmocka program NAME.c.
function(add_unit_test name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# add_script_test(NAME): the unittest module NAME.py, which drives the built tools through support.py.
function(add_script_test name)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests;BUILD_DIR=${PROJECT_BINARY_DIR};SANITIZED=$<BOOL:${CLLINT_SANITIZE}>")
endfunction()

# A suite needs both tools, unless it is listed as doing without one.
set(without_cllint api old-driver fuzz zero-copy matmul)
set(without_cldiag api old-driver fuzz analysis cli examples fix frontend kernel lsp model project query rules symbolic)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/.*" "")
foreach(suite IN LISTS suites)
  if((CLLINT_BUILD_CLLINT OR suite IN_LIST without_cllint) AND (CLLINT_BUILD_CLDIAG OR suite IN_LIST without_cldiag))
    add_subdirectory(${suite})
  endif()
endforeach()
