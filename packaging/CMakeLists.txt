# What is installed, and the Debian packages. Each tool is a component. The parser worker and the layer are
# installed by their own folders, which know where the tools look for them.
set(tools "")
foreach(tool cllint cldiag)
  if(NOT TARGET ${tool})
    continue()
  endif()
  list(APPEND tools ${tool})
  configure_file(man/${tool}.1 ${tool}.1 @ONLY)
  install(TARGETS ${tool} COMPONENT ${tool})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${tool}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${tool})
  install(FILES completions/${tool}.bash RENAME ${tool}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT ${tool})
  install(FILES completions/${tool}.zsh RENAME _${tool} DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions
          COMPONENT ${tool})
endforeach()

if(TARGET cllint)
  include(CMakePackageConfigHelpers)
  set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/cllint)
  configure_package_config_file(cmake/cllintConfig.cmake.in cllintConfig.cmake INSTALL_DESTINATION ${package_folder}
                                PATH_VARS CMAKE_INSTALL_BINDIR NO_CHECK_REQUIRED_COMPONENTS_MACRO)
  write_basic_package_version_file(cllintConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cllintConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/cllintConfigVersion.cmake
                cmake/CllintTarget.cmake DESTINATION ${package_folder} COMPONENT cllint)
endif()

if(CLLINT_FOR_BOARD) # see board/toolchain.cmake
  target_sources(cldiag PRIVATE board/old_libc.c)
  target_sources(layer PRIVATE board/old_libc.c)
  set_target_properties(cldiag PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/cldiag")
endif()

include(Debian.cmake)
