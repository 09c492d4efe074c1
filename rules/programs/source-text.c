// source-text: source with neither a terminator nor a length, or with a wrong count or length.
#include "base/lexer.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <string.h>

static const char *const consequence =
    "the compiler gets whatever follows in memory, so the build fails on some runs";

// Whether the text ends inside a function.
static bool is_cut_short(const char *text)
{
    Lexer lexer = lexer_new((Slice){text, strlen(text)});
    int depth = 0;
    for (Lexeme lexeme; (lexeme = lexer_next(&lexer)).kind;) {
        if (lexeme.kind == LEXEME_DIRECTIVE && g_str_has_prefix(lexeme.text.text, "if"))
            return false;
        depth +=
            lexeme_is(lexeme, "{") + lexeme_is(lexeme, "(") - lexeme_is(lexeme, "}") - lexeme_is(lexeme, ")");
    }
    return depth > 0;
}

static void check_count(RuleContext *ctx, const Call *call)
{
    const Argument *count = call_argument(call, ROLE_COUNT), *sources = call_argument(call, ROLE_SOURCES);
    const Argument *lengths = call_argument(call, ROLE_SOURCE_LENGTHS);
    Number needed = number_mul(value_number(count->value), number_of(call_pointer_size(call))),
           room = value_room(sources->value);
    const char *given = number_text(ctx->arena, value_number(count->value));
    if (value_is_null(count->value)) {
        remark(report(ctx, count->span, "the program is made from 0 strings"), "the call fails");
    } else if (!needed.sum && !room.sum && needed.constant > room.constant) {
        remark(report(ctx, count->span, "the count is %s, but %s holds %" PRId64, given,
                      quoted(ctx, ir_without_casts(sources->node), "the array"),
                      room.constant / (int64_t)call_pointer_size(call)),
               "it counts strings, not characters; the driver reads pointers that are not there");
    } else if (!needed.sum && number_exceeds(needed, value_room(lengths->value))) {
        remark(report(ctx, lengths->span, "%s does not hold %s size_t",
                      quoted(ctx, ir_without_casts(lengths->node), "the list of lengths"), given),
               "the driver reads past its end, and gets a wrong length");
    } else if (!needed.sum && number_exceeds(room, needed) && sources->texts &&
               number_is(value_number(count->value), sources->item_count)) {
        const Text *whole = text_of_bytes(ctx->arena, "", 0);
        for (uint32_t i = 0; i < sources->item_count; i++)
            whole = text_join(ctx->arena, whole, sources->texts[i]);
        const char *text = text_known(ctx->arena, whole);
        if (text && is_cut_short(text))
            remark(report(ctx, count->span,
                          "the count is %s, but the source goes on in the array's other strings", given),
                   "the build fails");
    }
}

static void check_length(RuleContext *ctx, const Call *call, uint32_t index, Value length)
{
    const Argument *sources = call_argument(call, ROLE_SOURCES),
                   *lengths = call_argument(call, ROLE_SOURCE_LENGTHS);
    const char *text = sources->texts ? text_known(ctx->arena, sources->texts[index]) : NULL;
    int64_t bytes;
    bool is_constant = value_constant(length, &bytes);
    Diagnostic *d = NULL;
    if (is_constant && bytes <= call_pointer_size(call) && length.measure &&
        length.measure->measured->kind == TYPE_POINTER) {
        d = report(ctx, length.measure->span, "the length of the source is the size of a pointer");
        remark(d, "the compiler gets only its first %" PRId64 " characters; use strlen, or pass no lengths",
               bytes);
    } else if (is_constant && text && bytes > 0 && bytes < (int64_t)strlen(text) &&
               is_cut_short(arena_strndup(ctx->arena, text, bytes))) {
        d = report(ctx, lengths->span, "the length of the source is %" PRId64 ", but it has %zu characters",
                   bytes, strlen(text));
        remark(d, "the compiler gets only the start, so the build fails");
    } else if (length.kind == VALUE_INT && number_exceeds(length.number, value_room(sources->items[index]))) {
        d = report(ctx, lengths->span, "the length of the source is %s, but its memory has %s",
                   bytes_phrase(ctx, length.number), bytes_phrase(ctx, value_room(sources->items[index])));
        remark(d, "%s", consequence);
    } else if (length.kind == VALUE_UNSET) {
        remark(report(ctx, lengths->span, "the length of the source is never set"), "%s", consequence);
    }
}

static void check_terminator(RuleContext *ctx, const Call *call, const HostBlock *block)
{
    if (!block || !block->is_unterminated)
        return;
    Diagnostic *d =
        report(ctx, argument_span(call, ROLE_SOURCES),
               "the source is read from a file with no closing zero, and passed without its length");
    if (block->made)
        note(d, block->made->span, "its memory comes from here");
    remark(d, "%s", consequence);
    remark(d, "pass the length, or allocate one more byte and set it to 0");
}

static void check_lifetime(RuleContext *ctx, const Call *call, const HostBlock *block)
{
    if (!block || !block->ended)
        return;
    Diagnostic *d =
        report(ctx, argument_span(call, ROLE_SOURCES), "the memory that held the source is gone by now");
    note(d, block->ended->span, "it %s here", block->kind == BLOCK_HEAP ? "is freed" : "goes out of scope");
    remark(d, "the compiler gets whatever lies there now, so the build fails on some runs");
    if (g_strcmp0(block->allocator, "std::string") == 0)
        remark(d, "what c_str() gives lasts only as long as its string; keep the string in a variable");
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->id != API_clCreateProgramWithSource)
        return;
    const Argument *sources = call_argument(call, ROLE_SOURCES),
                   *lengths = call_argument(call, ROLE_SOURCE_LENGTHS);
    check_count(ctx, call);
    for (uint32_t i = 0; i < sources->item_count; i++) {
        Value length = argument_item(lengths, i);
        check_lifetime(ctx, call, value_block(sources->items[i]));
        if (value_is_null(lengths->value) || value_is_null(length))
            check_terminator(ctx, call, value_block(sources->items[i]));
        else
            check_length(ctx, call, i, length);
    }
}

const Rule rule_source_text = {
    {"source-text", "programs", SEVERITY_WARNING,
     "Kernel source with no terminator, or with a wrong count or length"},
    .on_call = on_call,
};
