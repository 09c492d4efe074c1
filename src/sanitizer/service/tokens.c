#include "sanitizer/service/tokens.h"

#include "base/lexer.h"

// A splice may lie within a token, so all go first. offsets[i] is where byte i of the result came from.
static Slice join_lines(const char *text, char *joined, uint32_t *offsets)
{
    const char *at = g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text, *end = at + strlen(at);
    size_t length = 0;
    while (at < end) {
        const char *next = past_splice(at, end);
        if (next == at) {
            offsets[length] = at - text;
            joined[length++] = *next++;
        }
        at = next;
    }
    offsets[length] = end - text;
    return (Slice){joined, length};
}

static PpKind kind_of(Lexeme lexeme)
{
    if (lexeme.kind == LEXEME_LITERAL)
        return strchr("\"'", *lexeme.text.text) ? PP_LITERAL : PP_NUMBER;
    return lexeme.kind == LEXEME_NAME ? PP_NAME : lexeme.kind == LEXEME_MARK ? PP_MARK : PP_END;
}

PpToken *pp_tokenize(Arena *arena, const char *file, const char *text)
{
    char *joined = ARENA_ARRAY(arena, char, strlen(text) + 1);
    uint32_t *offsets = ARENA_ARRAY(arena, uint32_t, strlen(text) + 1);
    Lexer lexer = lexer_new(join_lines(text, joined, offsets));
    PpToken head = {0}, *last = &head;
    Origin origin = {file, 1};
    do {
        const char *previous = lexer.at;
        bool starts_line = last == &head;
        Lexeme lexeme = lexer_next_whole(&lexer, &starts_line);
        size_t first = lexeme.text.text - joined, length = lexeme.text.length;
        for (const char *c = text + origin.begin; origin.begin < offsets[first]; origin.begin++, c++)
            origin.line += *c == '\n' || (*c == '\r' && c[1] != '\n');
        origin.end = length ? offsets[first + length - 1] + 1 : origin.begin;
        last = last->next = ARENA_NEW(arena, PpToken);
        *last = (PpToken){.kind = kind_of(lexeme),
                          .text = slice_name(lexeme.text),
                          .origin = origin,
                          .starts_line = starts_line || !length,
                          .follows_space = lexeme.text.text > previous};
    } while (last->kind != PP_END);
    return head.next;
}
