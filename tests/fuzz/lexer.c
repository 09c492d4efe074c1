// The lexer that every reader of C text stands on. It must pass any bytes in order, and come to their end.
#include "base/lexer.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *text = (const char *)bytes, *end = text + length, *passed = text;
    Lexer lexer = lexer_new((Slice){text, length});
    for (Lexeme lexeme; (lexeme = lexer_next(&lexer)).kind != LEXEME_END; passed = lexer.at) {
        g_assert(passed <= lexeme.text.text && lexeme.text.text + lexeme.text.length == lexer.at);
        g_assert(lexer.at <= end && (lexer.at > passed || lexeme.kind == LEXEME_DIRECTIVE_END));
    }
    g_assert(lexer.at == end && !lexer.in_directive);

    for (const char *at = text; (at = past_space(at, end)) < end; at = passed) {
        passed = *at == '#' ? past_directive(at, end) : past_token(at, end);
        g_assert(at < passed && passed <= end);
    }
    return 0;
}
