// info-type: a clGet*Info result goes into the wrong type or size.
#include "fix/guards.h"
#include "query/syntax.h"
#include "query/types.h"
#include "rules/api/info_call.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>
#include <string.h>

// Where `T name` is a declaration by itself, the place of T.
static Span declared_type(RuleContext *ctx, const IrVar *var, const char *type)
{
    if (!var || var->storage == STORAGE_PARAMETER || !span_editable(var->span))
        return (Span){0};
    Slice file = source_file(ctx->sources, var->span.file);
    uint32_t end = MIN(var->span.begin, file.length), length = strlen(type);
    while (end > 0 && g_ascii_isspace(file.text[end - 1]))
        end--;
    if (end < length || memcmp(file.text + end - length, type, length) != 0 ||
        file.text[var->span.end + strcspn(file.text + var->span.end, ",;")] != ';')
        return (Span){0};
    return (Span){var->span.file, end - length, end};
}

typedef struct {
    const IrVar *var;
    const IrNode *query;
} Answer;

// Whether other code gets the variable's address, and so counts on its size: another query, scanf, a helper.
static bool is_other_writer(const IrNode *node, const void *data)
{
    const Answer *answer = data;
    for (uint32_t i = 0; node->kind != IR_INDEX && node->kind != IR_SIZEOF && i < node->count; i++) {
        const IrNode *child = node->children[i];
        bool is_address = node->kind == IR_ADDRESS
                              ? find_var(child, answer->var) != NULL
                              : is_var(child, answer->var) && child->type->kind == TYPE_ARRAY;
        if (is_address && !holds_node(answer->query, child))
            return true;
    }
    return false;
}

static void offer_type(RuleContext *ctx, Diagnostic *d, const InfoCall *info)
{
    const IrVar *var = info->value->value.block->var;
    const IrNode *measure = value_measure(info->size->value);
    if (!d || !var || ir_element(var->type) != info->element || !measure ||
        var->owner != ctx->site->function ||
        (!ir_child(measure, 0) && !holds_node(ctx->site->node, measure)) ||
        find_node(var->owner->body, is_other_writer, &(Answer){var, ctx->site->node}) ||
        has_hidden_uses(ctx->sources, var->owner, var->name))
        return;
    Fix *fix = unsafe_fix(d, "declare it as '%s'", info->query->type);
    fix_replace(fix, declared_type(ctx, var, info->element->spelling), "%s", info->query->type);
    if (!ir_child(measure, 0))
        fix_replace(fix, measure->span, "sizeof(%s)", info->query->type);
}

static bool is_of_class(const IrType *type, const InfoQuery *query)
{
    switch (query->class) {
    case INFO_INTEGER:
        return type->kind == TYPE_INT || type->kind == TYPE_BOOL;
    case INFO_REAL:
        return type->kind == TYPE_FLOAT;
    case INFO_TEXT:
        return false;
    case INFO_POINTER:
    case INFO_RECORD:
        return true;
    default:
        return type->kind != TYPE_FLOAT && (!type->handle || type->handle == info_handle(query));
    }
}

// Bytes, unions and structs are storage for any answer.
static bool is_typed(const IrType *type)
{
    return type && type->size && type->kind != TYPE_RECORD && type->kind != TYPE_VECTOR &&
           type->kind != TYPE_UNKNOWN && !(type->kind == TYPE_INT && type->size == 1);
}

static const char *answer_phrase(RuleContext *ctx, const InfoQuery *query)
{
    if (query->class == INFO_TEXT)
        return "text";
    return arena_printf(ctx->arena, "%s '%s'", query->length == LENGTH_ONE ? "a" : "an array of",
                        query->type);
}

// A helper for any numeric query may take each answer in the widest integer, which it clears first.
static bool widens_on_purpose(const RuleContext *ctx, const InfoCall *info)
{
    const IrNode *call = ctx->site->node;
    return info->element->size > info->element_size && api_argument(call, ROLE_INFO_NAME) &&
           !written_query(call) && is_zero(initializer_of(info->value->value.block->var));
}

// An array that is sized for the answer is storage too, and its first element gets the low bits.
static bool is_sized_for_answer(const InfoCall *info)
{
    return info->query->class == INFO_INTEGER && info->query->length == LENGTH_ONE &&
           info->element->size < info->element_size && value_room(info->value->value).sum &&
           !number_is_unknown(value_room(info->value->value));
}

static bool check_type(RuleContext *ctx, const InfoCall *info)
{
    const InfoQuery *query = info->query;
    const IrType *type = info->element;
    if (!is_typed(type) || query->class == INFO_RECORD)
        return false;
    bool is_same_class = is_of_class(type, query);
    bool mixes_width = query->class == INFO_INTEGER && type->size == info->pointer_size &&
                       query->length == LENGTH_ONE && type->is_size_type &&
                       strcmp(query->type, "size_t") != 0;
    if (is_same_class && ((type->size == info->element_size && !mixes_width) ||
                          widens_on_purpose(ctx, info) || is_sized_for_answer(info)))
        return false;
    // A wider integer gets the right value where it began as 0, on a little-endian host.
    Severity severity = !is_same_class || type->size < info->element_size ? SEVERITY_ERROR
                        : type->size > info->element_size                 ? SEVERITY_WARNING
                                                                          : SEVERITY_ADVICE;
    Diagnostic *d = report_as(ctx, severity, info->value->span, "%s gives %s, but the result goes into '%s'",
                              query->name, answer_phrase(ctx, query), type->spelling);
    note_block(ctx, d, info->value->value.block);
    if (severity == SEVERITY_ADVICE)
        remark(d, "the two differ in size between 32-bit and 64-bit hosts");
    else if (severity == SEVERITY_WARNING)
        remark(d, "only %zu of its %" PRIu64 " bytes are set", info->element_size, type->size);
    else if (number_exceeds(number_of((int64_t)info->element_size), value_number(info->size->value)))
        remark_fails_with(d, CL_INVALID_VALUE);
    if (query->class != INFO_TEXT)
        offer_type(ctx, d, info);
    return true;
}

static void check_size(RuleContext *ctx, const InfoCall *info)
{
    const InfoQuery *query = info->query;
    Number needed = number_of((int64_t)info->element_size * (query->length == LENGTH_THREE ? 3 : 1));
    Number given = value_number(info->size->value), room = value_room(info->value->value);
    if (query->length > LENGTH_THREE)
        return;
    if (!given.sum && number_exceeds(needed, given) &&
        (value_is_address(info->value->value) || given.constant)) {
        Diagnostic *d =
            report(ctx, info->size->span, "%s gives %s of %s, but the size is given as %s", query->name,
                   answer_phrase(ctx, query), bytes_phrase(ctx, needed), bytes_phrase(ctx, given));
        remark_fails_with(d, CL_INVALID_VALUE);
    } else if (!room.sum && number_exceeds(needed, room)) {
        Diagnostic *d = report(ctx, info->value->span, "%s gives %s, but %s has %s", query->name,
                               bytes_phrase(ctx, needed), block_phrase(ctx, info->value->value.block),
                               bytes_phrase(ctx, room));
        note_block(ctx, d, info->value->value.block);
    }
}

static void check_size_out(RuleContext *ctx, const Call *call)
{
    const Argument *out = call_argument(call, ROLE_INFO_SIZE_OUT);
    const IrType *type = value_block(out->value) ? out->value.pointee : NULL;
    if (is_typed(type) && type->size < call_pointer_size(call))
        note_block(ctx,
                   report(ctx, out->span, "the size of the answer is a 'size_t', but goes into '%s'",
                          type->spelling),
                   out->value.block);
}

static bool check_container(RuleContext *ctx, const Call *call, const InfoCall *info)
{
    const IrType *type = info->element;
    if (call->through_bindings || !type || !is_container(type))
        return false;
    // This query only reads a pointer from there, and a vector begins with the one to its elements.
    if (info->query->value == CL_PROGRAM_BINARIES && type->argument_count && type->arguments[0]->size == 1)
        return true;
    remark(report(ctx, info->value->span, "%s is written over a '%s' itself, not into its elements",
                  info->query->name, type->spelling),
           "that destroys the object; resize it, and pass the address of its first element");
    return true;
}

static void on_call(RuleContext *ctx, const Call *call)
{
    InfoCall info;
    if (call->function->action == ACTION_QUERY)
        check_size_out(ctx, call);
    if (!info_call(call, &info))
        return;
    if (info.query->function != call->function->id) {
        Diagnostic *d =
            report(ctx, argument_span(call, ROLE_INFO_NAME), "%s is a query of %s, not of %s",
                   info.query->name, api_functions[info.query->function].name, call->function->name);
        remark_fails_with(d, CL_INVALID_VALUE);
    } else if (!check_container(ctx, call, &info) && !check_type(ctx, &info)) {
        check_size(ctx, &info);
    }
}

const Rule rule_info_type = {
    {"info-type", "api", SEVERITY_ERROR, "A clGet*Info result that goes into the wrong type or size",
     .runs_live = true},
    .on_call = on_call,
};
