# `cpack` makes one .deb for each of `tools`. dpkg-shlibdeps finds the libraries, and the rest is listed here.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cllint developers" CACHE STRING "The maintainer that the packages name")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Tools that find mistakes in OpenCL programs")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL ${tools})
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)

# The parser needs its compiler's own headers, and those that the user's code includes.
string(REGEX MATCH "/clang/([0-9]+)" found "${LIBCLANG_BUILTIN_INCLUDE_DIR}")
set(CPACK_DEBIAN_CLLINT_PACKAGE_NAME cllint)
set(CPACK_DEBIAN_CLLINT_PACKAGE_DEPENDS
    "libclang-common-${CMAKE_MATCH_1}-dev, libz3-4, opencl-c-headers, opencl-clhpp-headers, libc6-dev, g++ | libstdc++-dev")
set(CPACK_DEBIAN_CLLINT_PACKAGE_SUGGESTS cldiag)
set(CPACK_DEBIAN_CLLINT_DESCRIPTION "cllint reads C and C++ host code with its kernels, and reports and fixes mistakes.")

set(CPACK_DEBIAN_CLDIAG_PACKAGE_NAME cldiag)
set(CPACK_DEBIAN_CLDIAG_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1") # it is opened, and not linked
set(CPACK_DEBIAN_CLDIAG_PACKAGE_SUGGESTS "cllint, opencl-icd")
set(CPACK_DEBIAN_CLDIAG_DESCRIPTION "cldiag tests zero-copy, matrix kernels and running programs on the device.")

set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
