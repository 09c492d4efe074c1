// Splits C, C++ and OpenCL C into words and marks, with no preprocessing. It takes any bytes, and never
// fails.
#pragma once

#include "base/source.h"

#include <string.h>

static inline bool is_word_part(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool slice_is(Slice slice, const char *text)
{
    return strlen(text) == slice.length && (!slice.length || memcmp(slice.text, text, slice.length) == 0);
}

// Interned.
const char *slice_name(Slice slice);

// Each gives the end of what it names, or `at` itself where none begins there.
const char *past_splice(const char *at, const char *end);
const char *past_comment(const char *at, const char *end);
// White space, comments and spliced lines.
const char *past_space(const char *at, const char *end);
// A word, a number, a literal or one mark. A raw string of C++ is one literal.
const char *past_token(const char *at, const char *end);
// The rest of a directive's line, without its line end.
const char *past_directive(const char *at, const char *end);

typedef enum {
    LEXEME_END,
    LEXEME_NAME,
    LEXEME_LITERAL,
    LEXEME_MARK,          // one character
    LEXEME_DIRECTIVE,     // the word after '#'
    LEXEME_DIRECTIVE_END, // always follows one
} LexemeKind;

typedef struct {
    LexemeKind kind;
    Slice text;
} Lexeme;

// It knows no raw strings, so it sees the kernels in a file that wraps them in one to be included.
typedef struct {
    const char *at, *end;
    bool in_directive;
} Lexer;

static inline Lexer lexer_new(Slice text)
{
    return (Lexer){text.text, text.text + text.length};
}

Lexeme lexer_next(Lexer *lexer);
// For a preprocessor: "<<=" and "1.5e-3f" are one lexeme each, and '#' is a mark like any other.
Lexeme lexer_next_whole(Lexer *lexer, bool *has_crossed_line);

static inline bool lexeme_is(Lexeme lexeme, const char *text)
{
    return slice_is(lexeme.text, text);
}
