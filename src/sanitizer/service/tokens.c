#include "sanitizer/service/tokens.h"

typedef struct {
    const char *text, *at;
    uint32_t line;
} Reader;

// Past any backslash that joins two lines. Compilers allow spaces after it.
static const char *spliced(const char *at)
{
    while (*at == '\\') {
        const char *end = at + 1 + strspn(at + 1, " \t");
        if (*end != '\r' && *end != '\n')
            break;
        at = end + 1 + (end[0] == '\r' && end[1] == '\n');
    }
    return at;
}

static char peek(const Reader *reader, int ahead)
{
    const char *at = spliced(reader->at);
    for (; ahead > 0 && *at; ahead--)
        at = spliced(at + 1);
    return *at;
}

static void move_to(Reader *reader, const char *to)
{
    for (; reader->at < to; reader->at++)
        reader->line += *reader->at == '\n' || (*reader->at == '\r' && reader->at[1] != '\n');
}

static char take(Reader *reader)
{
    const char *at = spliced(reader->at);
    move_to(reader, at + (*at != 0));
    return *at;
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r' || !c;
}

static void skip_space(Reader *reader, PpToken *token)
{
    for (;; token->follows_space = true) {
        char c = peek(reader, 0);
        if (c == '/' && peek(reader, 1) == '/') {
            while (!is_line_end(peek(reader, 0)))
                take(reader);
        } else if (c == '/' && peek(reader, 1) == '*') {
            take(reader);
            take(reader);
            while ((c = take(reader)) && (c != '*' || peek(reader, 0) != '/'))
                continue;
            take(reader);
        } else if (g_ascii_isspace(c) || c == '\v') {
            token->starts_line |= is_line_end(take(reader));
        } else {
            move_to(reader, spliced(reader->at));
            return;
        }
    }
}

static bool is_in_name(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c > 127;
}

static int mark_length(const Reader *reader)
{
    static const char *const marks[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                        "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                        "*=",  "/=",  "%=",  "&=", "|=", "^=", "##"};
    const char ahead[] = {peek(reader, 0), peek(reader, 1), peek(reader, 2), 0};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (g_str_has_prefix(ahead, marks[i]))
            return (int)strlen(marks[i]);
    return 1;
}

static PpKind read_token(Reader *reader, GString *text)
{
    char first = peek(reader, 0), c;
    if (!first)
        return PP_END;
    if (first == '"' || first == '\'') {
        g_string_append_c(text, take(reader));
        for (bool is_escaped = false; !is_line_end(c = peek(reader, 0));
             is_escaped = c == '\\' && !is_escaped) {
            g_string_append_c(text, take(reader));
            if (c == first && !is_escaped)
                break;
        }
        return PP_LITERAL;
    }
    bool is_number = g_ascii_isdigit(first) || (first == '.' && g_ascii_isdigit(peek(reader, 1)));
    if (!is_number && !is_in_name(first)) {
        for (int left = mark_length(reader); left > 0; left--)
            g_string_append_c(text, take(reader));
        return PP_MARK;
    }
    for (char last = 0;; last = c) {
        c = peek(reader, 0);
        bool is_sign = (c == '+' || c == '-') && last && strchr("eEpP", last);
        if (!is_in_name(c) && !(is_number && (c == '.' || is_sign)))
            return is_number ? PP_NUMBER : PP_NAME;
        g_string_append_c(text, take(reader));
    }
}

PpToken *pp_tokenize(Arena *arena, const char *file, const char *text)
{
    Reader reader = {text, g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text, 1};
    g_autoptr(GString) spelling = g_string_new(NULL);
    PpToken head = {0}, *last = &head;
    do {
        PpToken *token = ARENA_NEW(arena, PpToken);
        token->starts_line = last == &head;
        skip_space(&reader, token);
        token->origin = (Origin){file, reader.line, reader.at - text};
        token->kind = read_token(&reader, g_string_truncate(spelling, 0));
        token->text = g_intern_string(spelling->str);
        token->origin.end = reader.at - text;
        last = last->next = token;
    } while (last->kind != PP_END);
    last->starts_line = true;
    return head.next;
}
