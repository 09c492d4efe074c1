find_package(LibClang)
add_part(frontend ir query LibClang)
target_compile_definitions(frontend PRIVATE CLANG_INCLUDE_DIR="${LIBCLANG_BUILTIN_INCLUDE_DIR}"
                                            OPENCL_INCLUDE_DIR="${OPENCL_INCLUDE_DIR}")
file(GLOB headers CONFIGURE_DEPENDS headers/*.h)
embed_files(frontend frontend_headers ${headers})
