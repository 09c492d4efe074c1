// The tokens of a program and of the files it includes, in every branch of every #if.
// The compiler sees one choice of macros; this shows what another choice could change.
#pragma once

#include "base/lexer.h"
#include "kernel/locate/listing.h"

typedef struct OutlineFile OutlineFile;

typedef struct {
    LexemeKind kind;
    char mark;
    uint32_t offset;
    const char *name;      // interned, of a name, a directive, or a literal in one
    OutlineFile *included; // on the first #include of each file
    bool is_faulty;        // the compiler gave an error here
    // Set by doubts_find().
    bool in_doubtful_branch, in_function;
} Token;

struct OutlineFile {
    const char *path;
    LIST(Token) tokens; // the last is LEXEME_END
};

typedef struct {
    LIST(OutlineFile *) files;       // the listing first
    LIST(const char *) include_dirs; // those given, and those that the includes turned out to need
    bool pastes_tokens;
} Outline;

// Fills in the rest, given `include_dirs`.
void outline_read(Outline *outline, Arena *arena, const Finder *finder, const Anchors *anchors,
                  const Listing *listing);

typedef struct {
    Token *first, *begin, *end; // `first` is the file's; all are NULL for a file that is not here
} TokenRange;

// The tokens that begin within the span. `begin` may be read even where there are none.
TokenRange outline_tokens(const Outline *outline, Span span);
// The first token with this interned name that passes the test, or NULL. A test may read its neighbours.
const Token *outline_find(const Outline *outline, const char *name,
                          bool (*test)(const Token *token, const void *data), const void *data);

static inline bool token_is(const Token *token, const char *name)
{
    return token->name && strcmp(token->name, name) == 0;
}
