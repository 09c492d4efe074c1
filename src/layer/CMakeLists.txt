# The layer is loaded into other people's programs: it needs libc alone, and no sanitizer.
add_library(layer MODULE altered.c binaries.c children.c content.c entry.c extensions.c facts.c hints.c layer.c log.c
  notes.c peek.c provider.c python.c rebind.c record.c samples.c sanitizing.c stack.c threads.c timing.c ../api/api.c)
target_compile_options(layer PRIVATE -fno-sanitize=all -fasynchronous-unwind-tables -fno-plt)
target_link_options(layer PRIVATE -fno-sanitize=all -static-libgcc LINKER:--exclude-libs,ALL,-Bsymbolic,-z,nodelete)
target_include_directories(layer SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(layer PRIVATE sanitizer_runtime ${CMAKE_DL_LIBS})
# Its dlsym must end in a jump, in any kind of build.
set_source_files_properties(provider.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-lto")
# A slow hash would leave few transfers compared.
set_source_files_properties(content.c PROPERTIES COMPILE_OPTIONS -O2)
# Each call crosses most of the layer's files.
set_target_properties(layer PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON
  PREFIX "" C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cldiag)
# cldiag looks in ../lib/cldiag from its own folder.
install(TARGETS layer LIBRARY DESTINATION ${CMAKE_INSTALL_BINDIR}/../lib/cldiag COMPONENT cldiag)
