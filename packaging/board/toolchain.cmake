# Cross-compiles with clang for the target in CMAKE_C_COMPILER_TARGET, against the root in CMAKE_SYSROOT
# that scripts/cross-build makes. That root has static libraries only, but for libc and cJSON.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_C_FLAGS_INIT -ffunction-sections)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -pthread -static-libgcc -Wl,--as-needed,--gc-sections")
set(CMAKE_MODULE_LINKER_FLAGS_INIT "-fuse-ld=lld -pthread -Wl,--as-needed,--gc-sections,--no-undefined")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/${CMAKE_C_COMPILER_TARGET}/pkgconfig)
set(PKG_CONFIG_ARGN --static)

set(CLLINT_BUILD_CLLINT OFF CACHE BOOL "")
set(CLLINT_FOR_BOARD ON)
