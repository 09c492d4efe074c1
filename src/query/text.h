// Reads source text token by token, for the few things that libclang does not tell.
#pragma once

#include "base/lexer.h"

typedef struct {
    const char *at, *end;
} CodeText;

bool is_word_start(char c);
// `words` ends with NULL.
bool slice_among(Slice slice, const char *const *words);
// Unlike g_str_has_prefix, it does not measure all the text that follows.
bool slice_begins(Slice slice, const char *prefix);
bool slice_is_word(Slice token);
bool slice_is_string(Slice token);

// Copies as much of the slice as fits, and gives `buffer`.
char *slice_copy(Slice slice, char *buffer, size_t size);

// The word that the text ends with, interned.
const char *last_word(CodeText text);
// Passes white space, comments and spliced lines.
void text_skip_space(CodeText *text);
// A word, a number, a literal or one mark. Empty at the end.
Slice text_token(CodeText *text);
Slice text_peek(CodeText text);
bool text_accept(CodeText *text, const char *token);
bool text_accept_scope(CodeText *text); // `::`
// 1 for a bracket that opens, -1 for one that closes, else 0.
int bracket_step(Slice token);
// Passes the bracket that closes one already passed.
void text_close_group(CodeText *text);
// Whether it names a function of the API, or anything of the C++ bindings.
bool names_opencl(CodeText text);
// Whether the text is that of OpenCL's C++ bindings, which a project may keep under any name.
enum { SMALLEST_BINDINGS = 64 * 1024 };
bool is_bindings_text(CodeText text);
// For a GTree of strings.
int compare_names(const void *a, const void *b);
