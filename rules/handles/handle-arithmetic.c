// handle-arithmetic: arithmetic, indexing or dereference on a handle, as if it were the address of the data.
#include "query/syntax.h"
#include "query/types.h"
#include "rules/handles/shift.h"
#include "rules/handles/wording.h"
#include "rules/history.h"
#include "rules/operands.h"
#include "rules/phrases.h"

static const char *handle_phrase(RuleContext *ctx, const IrNode *operand, HandleKind kind)
{
    const char *type = api_handles[kind].type;
    const char *name = quoted(ctx, ir_without_casts(operand), NULL);
    return name ? arena_printf(ctx->arena, "the %s %s", type, name) : arena_printf(ctx->arena, "a %s", type);
}

// `object` is NULL where the handle is known by its type alone.
static void report_shift(RuleContext *ctx, const IrFunction *function, const IrNode *node, HandleKind kind,
                         const Object *object)
{
    const IrNode *first = first_shift(node);
    Diagnostic *d = report(ctx, first->span, "arithmetic on %s, which is a handle and not an address",
                           handle_phrase(ctx, shifted_operand(first), kind));
    if (!d)
        return;
    label(d, "the result names no %s", api_handles[kind].noun);
    if (object)
        note_made(ctx, d, object);
    remark_on_invalid(d, NULL, kind);
    Shift shift = shift_around(function, first);
    if (kind == HANDLE_MEM)
        advise_on_shift(ctx, d, &shift, object);
}

// A layer reads the table of functions that every object begins with.
static bool reaches_dispatch_table(const IrType *through)
{
    const IrType *target = through->kind == TYPE_POINTER ? through->target : NULL;
    if (target && target->field_count > 0)
        target = target->fields[0].type;
    return target && target->kind == TYPE_POINTER;
}

static void report_access(RuleContext *ctx, const IrNode *node, HandleKind kind, const Object *object)
{
    if (reaches_dispatch_table(node->children[0]->type))
        return;
    Diagnostic *d = report(ctx, node->span, "%s is %s, but it is a handle and not an address",
                           handle_phrase(ctx, node->children[0], kind),
                           node->kind == IR_INDEX ? "indexed" : "dereferenced");
    explain_as_record(ctx, d, kind, object);
}

static bool is_access(const IrNode *node)
{
    return node->kind == IR_INDEX || node->kind == IR_DEREF ||
           (node->kind == IR_MEMBER && node->children[0]->type->kind == TYPE_POINTER);
}

// A library may borrow the tag of a handle for an opaque type, which it casts back to its own struct.
static HandleKind written_handle(const IrNode *node)
{
    if (node && node->kind == IR_CAST && past_pointer(node->type)->kind == TYPE_RECORD &&
        is_handle_alias(ir_without_casts(node)->type))
        return HANDLE_NONE;
    for (; node; node = node->kind == IR_CAST ? node->children[0] : NULL)
        if (node->type->kind == TYPE_HANDLE && ir_without_casts(node)->kind != IR_INT)
            return node->type->handle;
    return HANDLE_NONE;
}

// Adding to a handle that was cast to an integer may be part of a hash. It is wrong once cast back.
static bool is_address_arithmetic(const IrNode *node)
{
    const IrNode *operand = shifted_operand(node);
    return operand && (operand->type->kind == TYPE_POINTER || operand->type->kind == TYPE_HANDLE);
}

typedef struct {
    RuleContext *ctx;
    const IrFunction *function;
    const IrNode *addressed; // `a[i]` in `&a[i]`, which reads nothing
} Search;

static bool check_node(const IrNode *node, void *data)
{
    Search *search = data;
    const IrNode *step =
        node->kind == IR_CAST && node->type->kind == TYPE_HANDLE ? ir_without_casts(node) : node;
    HandleKind kind;
    if (shifted_operand(step) && (step != node || is_address_arithmetic(node)) &&
        (kind = written_handle(shifted_operand(first_shift(step)))))
        report_shift(search->ctx, search->function, step, kind, NULL);
    else if (is_access(node) && node != search->addressed && (kind = written_handle(node->children[0])))
        report_access(search->ctx, node, kind, NULL);
    if (node->kind == IR_ADDRESS && node->children[0]->kind == IR_INDEX)
        search->addressed = node->children[0];
    return node->kind != IR_SIZEOF;
}

// Types alone show the plain cases, also in code that no path reaches.
static void on_function(RuleContext *ctx, const IrFunction *function)
{
    if (function->body && function->unit->language != LANGUAGE_OPENCL && !function->unit->defines_handles)
        ir_walk(function->body, check_node, &(Search){ctx, function});
}

// Generic code adds an offset to whatever it holds, and that is always zero for a handle.
static bool moves_nowhere(const Site *site, Value value)
{
    return number_is(value.number, 0) && !site->loop && !written_handle(shifted_operand(site->node));
}

static void on_misuse(RuleContext *ctx, const HandleMisuse *misuse)
{
    const Site *site = ctx->site;
    const Object *object = misuse->value.object;
    const IrNode *node = site->node;
    if (is_in_driver(site))
        return;
    if (node->kind == IR_INDEX) {
        const IrNode *parent = parent_of(site->function, node);
        node = parent && parent->kind == IR_ADDRESS ? parent : node;
    }
    if (shifted_operand(node) && (node != site->node || !moves_nowhere(site, misuse->value)))
        report_shift(ctx, site->function, node, object->kind, object);
    else if (misuse->kind == MISUSE_DEREFERENCE && is_access(node) && !misuse->value.is_shifted)
        report_access(ctx, node, object->kind, object);
}

static void check_operand(RuleContext *ctx, const Call *call, const Operand *operand)
{
    if (operand->value.kind != VALUE_HANDLE || !operand->value.is_shifted)
        return;
    const Object *object = operand->value.object;
    int64_t distance = operand->value.number.constant;
    Diagnostic *d = report(ctx, operand->argument->span, "%s is given an address %s %s the handle of %s",
                           call->function->name, bytes_phrase(ctx, number_of(ABS(distance))),
                           distance < 0 ? "before" : "past", object_phrase(ctx, object));
    note_made(ctx, d, object);
    remark_on_invalid(d, call, object->kind);
    remark(d, "a handle is not the address of the data: for a part of a buffer use the transfer's offset,\n"
              "clCreateSubBuffer, or an offset as another kernel argument");
}

// In source the arithmetic itself is seen, and is the better place for the finding.
static void on_call(RuleContext *ctx, const Call *call)
{
    for (Operands walk = {call}; call->is_live && next_operand(&walk);)
        check_operand(ctx, call, &walk.operand);
}

const Rule rule_handle_arithmetic = {
    {"handle-arithmetic", "handles", SEVERITY_ERROR, "Arithmetic, indexing or dereference on a handle",
     .runs_live = true},
    .on_function = on_function,
    .on_misuse = on_misuse,
    .on_call = on_call,
};
