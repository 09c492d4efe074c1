# The flags that give the sizes of the machine that the project is built for.
function(_cllint_machine_flags result)
  set(compiler "${CMAKE_C_COMPILER}")
  set(machine "${CMAKE_C_COMPILER_TARGET}")
  if(NOT compiler)
    set(compiler "${CMAKE_CXX_COMPILER}")
    set(machine "${CMAKE_CXX_COMPILER_TARGET}")
  endif()
  get_filename_component(compiler "${compiler}" NAME)
  set(processors "arm|thumb|aarch64|i[3-6]86|x86_64|mips|powerpc|ppc|riscv|loongarch|s390x|sparc")
  if(NOT machine AND compiler MATCHES "^((${processors}).*-.+)-(gcc|g[+][+]|cc|c[+][+]|clang)")
    set(machine "${CMAKE_MATCH_1}")
  endif()
  if(machine)
    set(${result} "--target=${machine}" PARENT_SCOPE)
  elseif(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64")
    set(${result} -m32 PARENT_SCOPE)
  else()
    set(${result} "" PARENT_SCOPE)
  endif()
endfunction()

# The files that the build makes before it compiles the target.
function(_cllint_generated_files target result)
  set(files "")
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source AND NOT source MATCHES "[$]<")
      get_source_file_property(is_generated "${source}" GENERATED)
      get_source_file_property(needed "${source}" OBJECT_DEPENDS)
      if(is_generated)
        get_source_file_property(source "${source}" LOCATION)
        list(APPEND files "${source}")
      endif()
      if(needed)
        list(APPEND files ${needed})
      endif()
    endif()
  endforeach()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

# cllint_target(TARGET [ALL] [OPTIONS option...])
#
# Adds the target lint-TARGET, which checks TARGET's sources with its include folders, definitions and options.
# With ALL it is part of the default build. OPTIONS go to cllint.
function(cllint_target target)
  cmake_parse_arguments(PARSE_ARGV 1 given "ALL" "" "OPTIONS")
  if(given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cllint_target: unexpected '${given_UNPARSED_ARGUMENTS}'; cllint's options go after OPTIONS")
  endif()
  set(all "")
  if(given_ALL)
    set(all ALL)
  endif()

  set(sources "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},SOURCES>>")
  _cllint_generated_files(${target} generated)
  foreach(file IN LISTS generated)
    # The target may name it from the build folder, and cllint runs in the source folder.
    file(RELATIVE_PATH name "${CMAKE_CURRENT_BINARY_DIR}" "${file}")
    string(REGEX REPLACE "([.+])" "[\\1]" name "${name}")
    set(sources "$<FILTER:${sources},EXCLUDE,^${name}$>;${file}")
  endforeach()
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(c_standard "$<TARGET_PROPERTY:${target},C_STANDARD>")
  set(cxx_standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
  _cllint_machine_flags(machine)
  get_target_property(source_folder ${target} SOURCE_DIR)
  add_custom_target(lint-${target} ${all}
    COMMAND cllint::cllint ${given_OPTIONS} "$<FILTER:${sources},INCLUDE,[.](c|C|cc|cpp|cxx|cu|m|mm|h|hh|hpp|hxx)$>" --
            "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
            "$<$<BOOL:${c_standard}>:-std=gnu${c_standard}>" "$<$<BOOL:${cxx_standard}>:-std=gnu++${cxx_standard}>"
            ${machine} "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
    DEPENDS ${generated}
    WORKING_DIRECTORY "${source_folder}"
    COMMENT "Checking the OpenCL code of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)

  # Other targets may generate headers for this one.
  foreach(property MANUALLY_ADDED_DEPENDENCIES LINK_LIBRARIES)
    get_target_property(others ${target} ${property})
    foreach(other IN LISTS others)
      if(TARGET "${other}")
        add_dependencies(lint-${target} ${other})
      endif()
    endforeach()
  endforeach()
  # Two targets that are built side by side must not both run the command that makes a file.
  if(given_ALL AND generated)
    add_dependencies(lint-${target} ${target})
  endif()
endfunction()
