// A lexer that takes any bytes, and never fails.
#include "kernel/parse/lexer.h"

#include <glib.h>

static bool looking_at(const Lexer *lexer, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(lexer->end - lexer->at) >= length && memcmp(lexer->at, text, length) == 0;
}

static bool skip_splice(Lexer *lexer)
{
    size_t length = looking_at(lexer, "\\\n") ? 2 : looking_at(lexer, "\\\r\n") ? 3 : 0;
    lexer->at += length;
    return length;
}

// Stops at the line end of a directive.
static void skip_blanks(Lexer *lexer)
{
    while (lexer->at < lexer->end && !(lexer->in_directive && *lexer->at == '\n')) {
        if (g_ascii_isspace(*lexer->at)) {
            lexer->at++;
        } else if (looking_at(lexer, "/*")) {
            const char *close = memmem(lexer->at + 2, lexer->end - lexer->at - 2, "*/", 2);
            lexer->at = close ? close + 2 : lexer->end;
        } else if (looking_at(lexer, "//")) {
            while (lexer->at < lexer->end && *lexer->at != '\n')
                lexer->at += !skip_splice(lexer);
        } else if (!skip_splice(lexer)) {
            return;
        }
    }
}

static void skip_word(Lexer *lexer)
{
    while (lexer->at < lexer->end && (g_ascii_isalnum(*lexer->at) || *lexer->at == '_'))
        lexer->at++;
}

// One that is never closed ends with its line.
static void skip_quoted(Lexer *lexer)
{
    char quote = *lexer->at++;
    while (lexer->at < lexer->end && *lexer->at != '\n') {
        if (skip_splice(lexer))
            continue;
        char c = *lexer->at++;
        if (c == quote)
            return;
        lexer->at += c == '\\' && lexer->at < lexer->end;
    }
}

Lexeme lexer_next(Lexer *lexer)
{
    skip_blanks(lexer);
    const char *begin = lexer->at;
    LexemeKind kind = LEXEME_MARK;
    if (begin == lexer->end || *begin == '\n') {
        kind = lexer->in_directive ? LEXEME_DIRECTIVE_END : LEXEME_END;
        lexer->in_directive = false;
    } else if (*begin == '#' && !lexer->in_directive) {
        kind = LEXEME_DIRECTIVE;
        lexer->in_directive = true;
        lexer->at++;
        skip_blanks(lexer);
        begin = lexer->at;
        skip_word(lexer);
    } else if (g_ascii_isalnum(*begin) || *begin == '_') {
        kind = g_ascii_isdigit(*begin) ? LEXEME_LITERAL : LEXEME_NAME;
        skip_word(lexer);
    } else if (*begin == '"' || *begin == '\'') {
        kind = LEXEME_LITERAL;
        skip_quoted(lexer);
    } else {
        lexer->at++;
    }
    return (Lexeme){kind, {begin, lexer->at - begin}};
}

const char *lexeme_intern(Lexeme lexeme)
{
    g_autofree char *name = g_strndup(lexeme.text.text, lexeme.text.length);
    return g_intern_string(name);
}
