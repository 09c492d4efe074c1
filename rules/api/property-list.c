// property-list: a list with no terminator, a key with no value, or a bit-field where a list is due.
#include "fix/guards.h"
#include "query/syntax.h"
#include "rules/history.h"

#include <CL/cl.h>
#include <string.h>

// Every key is at least this; the flags of a queue are far below.
enum { LOWEST_KEY = 0x1000 };

// Code that takes the array's length would get another one.
static bool may_be_measured(RuleContext *ctx, const IrVar *var)
{
    return !var->owner || find_node(var->owner->body, measures, var) ||
           has_hidden_uses(ctx->sources, var->owner, var->name);
}

static void offer_terminator(RuleContext *ctx, Diagnostic *d, const IrVar *var)
{
    if (!d || !var || var->type->kind != TYPE_ARRAY)
        return;
    const IrNode *list = initializer_of(var);
    Slice brackets = source_slice(ctx->sources, (Span){var->span.file, var->span.end, var->span.end + 2});
    if (list && list->kind == IR_INIT && list->count && list->children[list->count - 1] &&
        brackets.length == 2 && memcmp(brackets.text, "[]", 2) == 0 &&
        !holds_directive(ctx->sources, list->span))
        fix_replace(offer_fix(d, !may_be_measured(ctx, var), "end the list with 0"),
                    span_after(list->children[list->count - 1]->span), ", 0");
}

static void report_flags(RuleContext *ctx, const Call *call, const Argument *list)
{
    Diagnostic *d = report(ctx, list->span, "flags are given where %s takes a list of keys and values",
                           call->function->name);
    note_block(ctx, d, value_block(list->value));
    if (call->function->result == RESULT_QUEUE)
        remark(d, "write cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, flags, 0}, and pass that");
}

static void report_unterminated(RuleContext *ctx, const Argument *list, bool lacks_value)
{
    const HostBlock *block = list->value.block;
    Diagnostic *d = report(ctx, list->span, "the property list %s",
                           lacks_value ? "ends with a key that has no value" : "has no closing 0");
    note_block(ctx, d, block);
    remark(d, "a list is pairs of key and value, and then 0: the driver reads on into whatever follows");
    if (!lacks_value)
        offer_terminator(ctx, d, block->var);
}

static bool is_missing(const Call *call, const Argument *list, uint32_t index)
{
    int64_t item = api_has_wide_properties(call->function) ? sizeof(cl_ulong) : call_pointer_size(call);
    Number end = number_of((index + 1) * item);
    return argument_item(list, index).kind == VALUE_UNSET ||
           (!value_room(list->value).sum && number_exceeds(end, value_room(list->value)));
}

// The other ways to partition a device, by counts or by a vendor's names, take a list.
static bool has_one_value(const Call *call, int64_t key)
{
    return call->function->id != API_clCreateSubDevices || key == CL_DEVICE_PARTITION_EQUALLY ||
           key == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
}

static void check_items(RuleContext *ctx, const Call *call, const Argument *list)
{
    for (uint32_t i = 0;; i += 2) {
        int64_t key;
        if (is_missing(call, list, i)) {
            bool swallowed_zero = i > 0 && value_is_null(argument_item(list, i - 1)) &&
                                  list->items[i - 2].number.constant == CL_CONTEXT_PLATFORM;
            report_unterminated(ctx, list, swallowed_zero);
            return;
        }
        if (!value_constant(argument_item(list, i), &key) || key == 0 || !has_one_value(call, key))
            return;
        if (key > 0 && key < LOWEST_KEY && call->function->result == RESULT_QUEUE) {
            report_flags(ctx, call, list);
            return;
        }
        if (is_missing(call, list, i + 1)) {
            report_unterminated(ctx, list, true);
            return;
        }
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->is_live || call->function->action != ACTION_CREATE)
        return;
    const Argument *list = call_argument(call, ROLE_PROPERTIES),
                   *flags = call_argument(call, ROLE_QUEUE_FLAGS);
    if (list && value_block(list->value))
        check_items(ctx, call, list);
    else if (list && value_is_address(list->value))
        report_flags(ctx, call, list);
    else if (flags && value_block(flags->value) && value_is_address(flags->value))
        remark(report(ctx, flags->span, "a list is given where %s takes flags", call->function->name),
               "pass the flags themselves, or call clCreateCommandQueueWithProperties");
}

const Rule rule_property_list = {
    {"property-list", "api", SEVERITY_ERROR, "A property list with no terminator, or flags in its place"},
    .on_call = on_call,
};
