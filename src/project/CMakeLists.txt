file(GLOB sources CONFIGURE_DEPENDS *.c discover/*.c flags/*.c cache/*.c workers/*.c)
add_library(project STATIC ${sources})
find_package(Threads REQUIRED)
target_link_libraries(project PUBLIC ir query report PkgConfig::CJSON PkgConfig::XXHASH Threads::Threads)

# The worker is at this path from cllint's own folder, in the build tree and under any prefix.
set(worker_folder ../libexec/cllint)
set(system_folders /usr/local/include /usr/include /usr/include/${CMAKE_LIBRARY_ARCHITECTURE}
                   ${LIBCLANG_BUILTIN_INCLUDE_DIR})
list(JOIN system_folders "\",\"" system_folders)
target_compile_definitions(project PRIVATE WORKER_PATH="${worker_folder}/cllint-worker"
                                           SYSTEM_INCLUDE_FOLDERS="${system_folders}")

add_executable(cllint-worker workers/process/main.c workers/process/overflow.c workers/process/watchdog.c
                             workers/message.c workers/scratch.c)
target_link_libraries(cllint-worker PRIVATE frontend)
cmake_path(SET built NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${worker_folder})
cmake_path(SET installed NORMALIZE ${CMAKE_INSTALL_BINDIR}/${worker_folder})
set_target_properties(cllint-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${built} INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cllint-worker DESTINATION ${installed} COMPONENT cllint)
