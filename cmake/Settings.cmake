# Build options, and the compiler settings that every target shares.
option(CLLINT_BUILD_CLLINT "Build cllint, which needs libclang" ON)
option(CLLINT_BUILD_CLDIAG "Build cldiag, which needs libdw" ON)
option(CLLINT_BUILD_TESTS "Build the tests, which need cmocka" OFF)
option(CLLINT_BUILD_BENCH "Build bench-gemm, which needs CLBlast" OFF)
option(CLLINT_WERROR "Treat warnings as errors" OFF)
option(CLLINT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(CLLINT_FUZZ "Build tests/fuzz with libFuzzer, which needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include_directories(${PROJECT_SOURCE_DIR}/src)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 CL_TARGET_OPENCL_VERSION=300
                        CLLINT_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers)
# gcc would pass pairs of integers, such as intervals, through memory to vector registers, and each such load stalls.
add_compile_options($<$<AND:$<C_COMPILER_ID:GNU>,$<CONFIG:Release,RelWithDebInfo>>:-fno-tree-slp-vectorize>)
if(CLLINT_WERROR)
  add_compile_options(-Werror)
endif()
if(CLLINT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # clang counts the end of an empty list, NULL + 0, as an overflow.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
  add_link_options(-fsanitize=address,undefined LINKER:--wrap=g_intern_string)
  add_compile_definitions(CLLINT_SANITIZE)
endif()
if(CLLINT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# add_part(NAME [LIBRARY...]): a static library of every C file in and below this folder.
function(add_part name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
