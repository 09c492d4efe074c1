# Every GROUP/some-name.c with a page beside it is a rule. Other C files hold what rules share.
add_part(rules witness query model report fix)
target_include_directories(rules PUBLIC ${PROJECT_SOURCE_DIR})

file(GLOB pages CONFIGURE_DEPENDS */*.md)
set(declarations "")
set(rows "")
foreach(page IN LISTS pages)
  get_filename_component(id ${page} NAME_WE)
  string(MAKE_C_IDENTIFIER rule_${id} symbol)
  string(APPEND declarations "extern const Rule ${symbol};\n")
  string(APPEND rows "    &${symbol},\n")
endforeach()
file(CONFIGURE OUTPUT all_rules.c CONTENT
     "#include \"rules/rule.h\"\n${declarations}const Rule *const all_rules[] = {\n${rows}    NULL,\n};\n")
target_sources(rules PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_rules.c)
embed_files(rules rule_pages ${pages})
