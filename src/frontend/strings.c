// Lowers string literals, and finds where each stretch of their bytes is written.
#include "frontend/lower.h"

typedef LIST(IrStringRun) Runs;

// Follows a string's bytes through the text that they came from.
typedef struct {
    Lowering *l;
    const IrString *string;
    uint32_t offset; // of the first byte that has no place yet
    Runs runs;
    Span origin; // the place of `start`
    const char *start;
} Tracing;

static char take_digits(CodeText *text, unsigned base, unsigned limit)
{
    unsigned value = 0;
    for (int digit; limit-- && text->at < text->end && (digit = g_ascii_xdigit_value(*text->at)) >= 0 &&
                    (unsigned)digit < base;
         text->at++)
        value = value * base + digit;
    return (char)value;
}

static char take_byte(CodeText *text)
{
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    char c = *text->at++;
    if (c != '\\' || text->at == text->end)
        return c;
    if (g_ascii_isdigit(*text->at))
        return take_digits(text, 8, 3);
    c = *text->at++;
    if (c == 'x')
        return take_digits(text, 16, 2);
    const char *letter = c ? strchr(letters, c) : NULL;
    return letter ? meanings[letter - letters] : c;
}

// Places the next byte at `written`, and tells whether it is `c`.
static bool trace_byte(Tracing *t, const char *written, char c)
{
    if (t->offset == t->string->length || t->string->bytes[t->offset] != c)
        return false;
    uint32_t at = t->origin.begin + (written - t->start);
    IrStringRun *last = t->runs.count ? &t->runs.items[t->runs.count - 1] : NULL;
    if (last && last->span.end == at && last->span.end - last->span.begin == t->offset - last->offset)
        last->span.end++;
    else
        LIST_PUSH(t->l->arena, &t->runs, (IrStringRun){t->offset, {t->origin.file, at, at + 1}});
    t->offset++;
    return true;
}

// The text between the quotes, or between a raw string's parentheses.
static CodeText literal_body(Slice token, bool *is_raw)
{
    CodeText body = {token.text + 1, token.text + token.length - 1};
    *is_raw = token.text[0] != '"';
    const char *quote = memchr(token.text, '"', token.length), *open = memchr(token.text, '(', token.length);
    if (*is_raw && open)
        body = (CodeText){open + 1, MAX(open + 1, body.end - (open - quote))};
    return body;
}

static bool trace_literal(Tracing *t, Slice token)
{
    bool is_raw;
    for (CodeText body = literal_body(token, &is_raw); body.at < body.end;) {
        const char *written = body.at;
        if (*written == '\r' || *written == '\n') {
            trace_byte(t, body.at++, *written); // the compiler drops a carriage return
        } else if (!is_raw && *written == '\\' && (written[1] == '\n' || written[1] == '\r')) {
            body.at += written[1] == '\r' ? 3 : 2;
        } else if (!trace_byte(t, written, is_raw ? *body.at++ : take_byte(&body))) {
            return false;
        }
    }
    return true;
}

// After a macro that stands for some of the string, goes on from where the literal's first bytes recur.
static void catch_up(Tracing *t, Slice token, const char *macro)
{
    bool is_raw;
    CodeText body = literal_body(token, &is_raw);
    char wanted[32];
    size_t length = 0;
    while (length < sizeof wanted && body.at < body.end)
        wanted[length++] = is_raw ? *body.at++ : take_byte(&body);
    const char *rest = t->string->bytes + t->offset;
    const char *found = memmem(rest, t->string->length - t->offset, wanted, length);
    if (found && found != rest) {
        uint32_t at = t->origin.begin + (macro - t->start);
        LIST_PUSH(t->l->arena, &t->runs,
                  (IrStringRun){t->offset, {t->origin.file, at, at, .in_macro = true}});
        t->offset += found - rest;
    }
}

// The argument of a macro that turns it into a string: its tokens, with one space for each gap.
static void trace_stringified(Tracing *t, CodeText *text)
{
    for (int depth = 1; t->offset < t->string->length;) {
        const char *gap = text->at;
        Slice token = text_token(text);
        depth += slice_is(token, "(") - slice_is(token, ")");
        if (!token.length || !depth)
            return;
        if (token.text != gap)
            trace_byte(t, token.text - 1, ' ');
        for (size_t i = 0; i < token.length; i++)
            if (!trace_byte(t, token.text + i, token.text[i]))
                return;
    }
}

static Runs trace(Lowering *l, const IrString *string, Span span)
{
    CodeText text = text_in(l, span);
    Tracing t = {l, string, .origin = span, .start = text.at};
    const char *macro = NULL;
    for (Slice token; t.offset < string->length && (token = text_token(&text)).length;) {
        if (slice_is_string(token)) {
            if (macro)
                catch_up(&t, token, macro);
            macro = NULL;
            if (!trace_literal(&t, token))
                break;
        } else if (slice_is_word(token)) {
            uint32_t offset = t.offset;
            if (text_accept(&text, "(") && !slice_is_string(text_peek(text)))
                trace_stringified(&t, &text);
            macro = t.offset == offset ? token.text : NULL;
        } else if (span.end == UINT32_MAX) {
            break;
        }
    }
    if (t.offset < string->length && (t.runs.count || !span.in_macro)) {
        uint32_t at = t.runs.count ? t.runs.items[t.runs.count - 1].span.end : span.begin;
        LIST_PUSH(l->arena, &t.runs, (IrStringRun){t.offset, {span.file, at, at, .in_macro = true}});
    }
    return t.runs;
}

IrNode *lower_string(Lowering *l, CXCursor cursor)
{
    IrNode *node = node_at(l, IR_STRING, cursor);
    if (node->type->kind == TYPE_ARRAY && node->type->target->size > 1)
        return node_at(l, IR_UNKNOWN, cursor);

    // The spelling is one literal, with every odd byte escaped.
    CXString spelling = clang_getCursorSpelling(cursor);
    const char *quote = strchr(clang_getCString(spelling), '"');
    CodeText text = {quote + 1, quote + strlen(quote) - 1};
    char *bytes = arena_alloc(l->arena, text.end - text.at + 1);
    IrString *string = ARENA_NEW(l->arena, IrString);
    for (string->bytes = bytes; text.at < text.end;)
        bytes[string->length++] = take_byte(&text);
    clang_disposeString(spelling);

    Runs runs = trace(l, string, node->span);
    if (node->span.in_macro && (!runs.count || runs.items[0].span.in_macro)) {
        Span defined = spelled_at(l, clang_getCursorLocation(cursor));
        defined.end = UINT32_MAX;
        if (defined.file && !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
            runs = trace(l, string, defined);
    }
    if (!runs.count)
        LIST_PUSH(l->arena, &runs,
                  (IrStringRun){0, {node->span.file, node->span.begin, node->span.begin, .in_macro = true}});
    string->runs = runs.items;
    string->run_count = runs.count;
    node->string = string;
    return node;
}
