// Splits OpenCL C into words and marks, with no preprocessing.
#pragma once

#include "base/source.h"

#include <string.h>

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

typedef struct {
    const char *at, *end;
    bool in_directive;
} Lexer;

static inline Lexer lexer_new(Slice text)
{
    return (Lexer){text.text, text.text + text.length};
}

Lexeme lexer_next(Lexer *lexer);

static inline bool lexeme_is(Lexeme lexeme, const char *text)
{
    return lexeme.text.length == strlen(text) && memcmp(lexeme.text.text, text, lexeme.text.length) == 0;
}

const char *lexeme_intern(Lexeme lexeme);
