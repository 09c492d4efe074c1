// Quotes the user's code, and names what the model knows.
#include "rules/phrases.h"

#include <CL/cl.h>

#include "api/status.h"
#include "model/memory.h"

#include <string.h>

enum { LONGEST_QUOTE = 40 };

const char *span_text(RuleContext *ctx, Span span)
{
    Slice text = source_slice(ctx->sources, span);
    return arena_strndup(ctx->arena, text.text, text.length);
}

const char *spelling(RuleContext *ctx, const IrNode *node)
{
    const char *text = node && span_editable(node->span) ? span_text(ctx, node->span) : "";
    return *text ? text : NULL;
}

const char *factor_text(RuleContext *ctx, const IrNode *node)
{
    const char *text = span_text(ctx, node->span);
    while (node->kind == IR_CAST && node->is_implicit)
        node = node->children[0];
    bool binds_loosely = node->kind == IR_CONDITIONAL || node->kind == IR_ASSIGN ||
                         (node->kind == IR_BINARY && node->op != OP_MUL);
    return !*text ? NULL : binds_loosely ? arena_printf(ctx->arena, "(%s)", text) : text;
}

const char *as_factor(RuleContext *ctx, const IrNode *node)
{
    return node && span_editable(node->span) ? factor_text(ctx, node) : NULL;
}

const char *rounded_up_text(RuleContext *ctx, const char *size, int step)
{
    return arena_printf(ctx->arena, "(%s + %d) / %d * %d", size, step - 1, step, step);
}

const char *pages_text(RuleContext *ctx, const char *size)
{
    return arena_printf(ctx->arena, "aligned_alloc(%d, %s)", PAGE_BYTES,
                        rounded_up_text(ctx, size, PAGE_BYTES));
}

// A variable, or a part of one, as it would be written. For code in a macro's body, whose text we lack.
static const char *designation(Arena *arena, const IrNode *node)
{
    node = ir_without_casts(node);
    if (!node || node->kind == IR_VAR)
        return node ? node->var->name : NULL;
    const IrNode *base = ir_child(node, 0);
    const char *whole = node->kind >= IR_MEMBER && node->kind <= IR_DEREF ? designation(arena, base) : NULL;
    if (!whole || node->kind == IR_DEREF)
        return whole ? arena_printf(arena, "*%s", whole) : NULL;
    if (node->kind == IR_MEMBER)
        return base->is_implicit && base->kind == IR_VAR
                   ? node->field->name
                   : arena_printf(arena, "%s%s%s", whole, base->type->kind == TYPE_POINTER ? "->" : ".",
                                  node->field->name);
    const IrNode *index = ir_without_casts(node->children[1]);
    const char *inside =
        index->kind == IR_INT ? arena_printf(arena, "%" PRId64, index->integer) : designation(arena, index);
    return arena_printf(arena, "%s[%s]", whole, inside ? inside : "...");
}

const char *quoted(RuleContext *ctx, const IrNode *node, const char *otherwise)
{
    const char *text = spelling(ctx, node);
    if (!text || strlen(text) > LONGEST_QUOTE || strchr(text, '\n'))
        text = designation(ctx->arena, node);
    if (!text || strlen(text) > LONGEST_QUOTE)
        return otherwise;
    return arena_printf(ctx->arena, "'%s'", text);
}

const char *object_phrase(RuleContext *ctx, const Object *object)
{
    static const char *const memory_nouns[] = {"buffer", "buffer", "image", "pipe", "SVM allocation"};
    const char *noun =
        object->kind == HANDLE_MEM ? memory_nouns[object->memory->kind] : api_handles[object->kind].noun;
    return object->name ? arena_printf(ctx->arena, "%s '%s'", noun, object->name)
                        : arena_printf(ctx->arena, "the %s", noun);
}

const char *count_phrase(RuleContext *ctx, uint64_t count)
{
    return number_text(ctx->arena, number_of(count));
}

const char *bytes_phrase(RuleContext *ctx, Number size)
{
    const char *count = number_text(ctx->arena, size);
    if (!count)
        return "an unknown number of bytes";
    return arena_printf(ctx->arena, "%s %s", count, number_is(size, 1) ? "byte" : "bytes");
}

const char *block_phrase(RuleContext *ctx, const HostBlock *block)
{
    return block && block->name ? arena_printf(ctx->arena, "'%s'", block->name) : "the host memory";
}

const char *command_phrase(RuleContext *ctx, const ApiFunction *function, const char *kernel_name)
{
    static const struct {
        const char *part, *phrase;
    } kinds[] = {{"Read", "the read"}, {"Write", "the write"}, {"Fill", "the fill"},  {"Map", "the map"},
                 {"Copy", "the copy"}, {"Memcpy", "the copy"}, {"Unmap", "the unmap"}};
    if (function->action == ACTION_LAUNCH)
        return kernel_name ? arena_printf(ctx->arena, "the launch of '%s'", kernel_name) : "the launch";
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (strstr(function->name, kinds[i].part))
            return kinds[i].phrase;
    return "the command";
}

void remark_fails_with(Diagnostic *d, int status)
{
    remark(d, "the call fails with %s (%d)", status_name(status), status);
}

bool predicts_status(const Diagnostic *d, int status)
{
    g_autofree char *code = g_strdup_printf("%s (%d)", status_name(status), status);
    if (diagnostic_mentions(d, " (-"))
        return diagnostic_mentions(d, code);
    return status <= CL_INVALID_VALUE && diagnostic_mentions(d, "fail");
}
