require_library(LIBDW "libdw;libelf" libdw-dev)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl)

# Everything but main() is a library, which the unit tests link too.
add_library(diag STATIC ${sources})
embed_files(diag embedded_kernels ${kernels})
target_link_libraries(diag PUBLIC api report sanitizer_service trace PkgConfig::LIBDW ${CMAKE_DL_LIBS} m)
# The oldest form of a call is the one that every driver has.
target_compile_definitions(diag PUBLIC CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)

# The macros through which opencl.h sends each call.
set(functions ${PROJECT_SOURCE_DIR}/src/api/functions.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${functions})
file(STRINGS ${functions} calls REGEX "^FUNCTION")
list(TRANSFORM calls REPLACE "^FUNCTION.([A-Za-z0-9]+).*" "#define \\1(...) OPENCL_ENTRY(\\1)(__VA_ARGS__)\n")
list(JOIN calls "" calls)
file(CONFIGURE OUTPUT opencl_calls.h CONTENT "${calls}")
target_include_directories(diag PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

add_executable(cldiag main.c)
add_dependencies(cldiag layer)
target_link_libraries(cldiag PRIVATE diag)
