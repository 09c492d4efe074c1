// Edits that look as if the file's author wrote them, for rules to build their fixes from.
// All accept a NULL fix, and withdraw the fix where the code cannot be edited.
#pragma once

#include "fix/guards.h"

typedef struct {
    const IrNode *node; // NULL where there is none to edit
    Span span;          // with its semicolon; for a statement that a macro wrote, the macro's use
    bool stands_alone;  // a body with no braces, or what follows a label
} Statement;

// The innermost statement of `function` that is or holds `node`. For a node in a condition or in the head of
// a loop, that is the whole `if` or loop.
Statement statement_of(Sources *sources, const IrFunction *function, const IrNode *node);

// The texts are whole statements, and either may be NULL. In them "\n" starts a line, with the file's line
// end and the statement's indentation, and each "\t" is one more level. Braces are added where they are
// needed.
void fix_insert(Fix *fix, Sources *sources, Statement statement, const char *before, const char *after);
// Adds statements as the last of an IR_BLOCK.
void fix_append(Fix *fix, Sources *sources, const IrNode *block, const char *text);
// Takes its line too, where nothing else is on it.
void fix_delete(Fix *fix, Sources *sources, Statement statement);

// Adds `#include <header>` to the file of `use`, unless it is there.
void fix_include(Fix *fix, Sources *sources, Span use, const char *header);
// `wanted`, or that with a number: a name that neither the file of `use` nor another fix has.
const char *fix_free_name(Fix *fix, Sources *sources, Span use, const char *wanted);

// For a replacement of several lines: "\n" and "\t" as in fix_insert, indented like the line of `span`.
const char *fix_layout(Fix *fix, Sources *sources, Span span, const char *text);
