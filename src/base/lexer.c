// The one place that knows how comments, literals and spliced lines are written.
#include "base/lexer.h"

const char *slice_name(Slice slice)
{
    g_autofree char *copy = g_strndup(slice.length ? slice.text : "", slice.length);
    return g_intern_string(copy);
}

// Compilers allow blanks between the backslash and the line end.
const char *past_splice(const char *at, const char *end)
{
    if (at == end || *at != '\\')
        return at;
    const char *next = at + 1;
    while (next < end && (*next == ' ' || *next == '\t'))
        next++;
    if (next == end || !is_line_end(*next))
        return at;
    return next + 1 + (*next == '\r' && next + 1 < end && next[1] == '\n');
}

static const char *past_mark(const char *at, const char *end, const char *mark)
{
    const char *found = memmem(at, end - at, mark, strlen(mark));
    return found ? found + strlen(mark) : end;
}

const char *past_comment(const char *at, const char *end)
{
    if (end - at < 2 || at[0] != '/' || (at[1] != '*' && at[1] != '/'))
        return at;
    if (at[1] == '*')
        return past_mark(at + 2, end, "*/");
    while (at < end && !is_line_end(*at))
        at = *at == '\\' ? MAX(past_splice(at, end), at + 1) : at + 1;
    return at;
}

static const char *past_blanks(const char *at, const char *end, bool stops_at_line_end)
{
    while (at < end && !(stops_at_line_end && is_line_end(*at))) {
        const char *next = g_ascii_isspace(*at) || *at == '\v' ? at + 1
                           : *at == '\\'                       ? past_splice(at, end)
                                                               : past_comment(at, end);
        if (next == at)
            break;
        at = next;
    }
    return at;
}

const char *past_space(const char *at, const char *end)
{
    return past_blanks(at, end, false);
}

// One that is never closed ends with its line.
static const char *past_quoted(const char *at, const char *end)
{
    char quote = *at++;
    while (at < end && !is_line_end(*at) && *at != quote)
        at = *at == '\\' && at + 1 < end ? MAX(past_splice(at, end), at + 2) : at + 1;
    return at + (at < end && *at == quote);
}

static const char *past_word(const char *at, const char *end)
{
    bool is_number = at < end && g_ascii_isdigit(*at);
    while (at < end &&
           (is_word_part(*at) || (is_number && *at == '\'' && at + 1 < end && is_word_part(at[1]))))
        at++;
    return at;
}

static const char *past_plain_token(const char *at, const char *end)
{
    if (at == end)
        return at;
    return is_word_part(*at) ? past_word(at, end) : *at == '"' || *at == '\'' ? past_quoted(at, end) : at + 1;
}

const char *past_token(const char *at, const char *end)
{
    enum { LONGEST_DELIMITER = 16 };
    const char *quote = past_plain_token(at, end);
    Slice prefix = {at, quote - at};
    if (quote == end || *quote != '"' || (!slice_is(prefix, "R") && !slice_is(prefix, "u8R")))
        return quote;
    const char *open = memchr(quote, '(', MIN(end - quote, LONGEST_DELIMITER + 2));
    if (!open)
        return quote;
    g_autofree char *close = g_strdup_printf(")%.*s\"", (int)(open - quote - 1), quote + 1);
    return past_mark(open + 1, end, close);
}

const char *past_directive(const char *at, const char *end)
{
    while ((at = past_blanks(at, end, true)) < end && !is_line_end(*at))
        at = past_token(at, end);
    return at;
}

Lexeme lexer_next(Lexer *lexer)
{
    const char *begin = lexer->at = past_blanks(lexer->at, lexer->end, lexer->in_directive);
    LexemeKind kind;
    if (begin == lexer->end || is_line_end(*begin)) {
        kind = lexer->in_directive ? LEXEME_DIRECTIVE_END : LEXEME_END;
        lexer->in_directive = false;
    } else if (*begin == '#' && !lexer->in_directive) {
        kind = LEXEME_DIRECTIVE;
        lexer->in_directive = true;
        begin = past_blanks(begin + 1, lexer->end, true);
        lexer->at = past_word(begin, lexer->end);
    } else {
        bool is_literal = g_ascii_isdigit(*begin) || *begin == '"' || *begin == '\'';
        kind = is_literal ? LEXEME_LITERAL : is_word_part(*begin) ? LEXEME_NAME : LEXEME_MARK;
        lexer->at = past_plain_token(begin, lexer->end);
    }
    return (Lexeme){kind, {begin, lexer->at - begin}};
}

// Compilers take dollars and UTF-8 in names.
static bool is_name_part(char c)
{
    return is_word_part(c) || c == '$' || (unsigned char)c > 127;
}

static const char *past_operator(const char *at, const char *end)
{
    static const char *const operators[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                            "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                            "*=",  "/=",  "%=",  "&=", "|=", "^=", "##"};
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (slice_is((Slice){at, MIN(strlen(operators[i]), (size_t)(end - at))}, operators[i]))
            return at + strlen(operators[i]);
    return at + 1;
}

Lexeme lexer_next_whole(Lexer *lexer, bool *has_crossed_line)
{
    const char *end = lexer->end, *blanks_end = past_blanks(lexer->at, end, true);
    const char *begin = past_space(blanks_end, end), *at = begin;
    *has_crossed_line |= begin > blanks_end;
    const char *digit = at + (at < end && *at == '.');
    bool is_number = digit < end && g_ascii_isdigit(*digit);
    while (at < end &&
           (is_name_part(*at) ||
            (is_number && (*at == '.' || ((*at == '+' || *at == '-') && strchr("eEpP", at[-1]))))))
        at++;
    LexemeKind kind = at == begin ? LEXEME_END : is_number ? LEXEME_LITERAL : LEXEME_NAME;
    if (at == begin && at < end) {
        kind = *at == '"' || *at == '\'' ? LEXEME_LITERAL : LEXEME_MARK;
        at = kind == LEXEME_LITERAL ? past_quoted(at, end) : past_operator(at, end);
    }
    lexer->at = at;
    return (Lexeme){kind, {begin, at - begin}};
}
