// struct-layout: host and kernel disagree on the size of a struct, or on where its members lie.
#include "fix/guards.h"
#include "query/syntax.h"
#include "query/types.h"
#include "rules/phrases.h"
#include "rules/set_arg.h"
#include "rules/structs/layouts.h"

#include <CL/cl.h>
#include <string.h>

typedef struct {
    Fix *fix;
    const IrField *member;
} Rewrite;

static bool select_lanes(const IrNode *node, void *data)
{
    const Rewrite *rewrite = data;
    if (node->kind == IR_MEMBER && span_equal(node->field->span, rewrite->member->span))
        fix_replace(rewrite->fix, span_after(node->span), ".s");
    return true;
}

// "float colour[4]" becomes "cl_float4 colour", whose array is "colour.s".
static void fix_array_member(RuleContext *ctx, Fix *fix, const IrField *member)
{
    Slice file = source_file(ctx->sources, member->span.file);
    Span brackets = span_after(member->span);
    brackets.end += strcspn(file.text + MIN(brackets.begin, file.length), "]") + 1;
    fix_replace(fix, brackets, "%s", "");
    const IrUnit *unit = ctx->site->function->unit;
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const IrFunction *function = unit->functions.items[i];
        // One that an #if leaves out would miss its ".s".
        fix_require(fix, !holds_directive(ctx->sources, function->body->span) ||
                             !has_hidden_uses(ctx->sources, function, member->name));
        ir_walk(function->body, select_lanes, &(Rewrite){fix, member});
    }
}

static bool takes_address_of(const IrNode *node, const void *member)
{
    const IrNode *object = node->kind == IR_ADDRESS ? node->children[0] : NULL;
    return object && object->kind == IR_MEMBER &&
           span_equal(object->field->span, ((const IrField *)member)->span);
}

// What writes through such a pointer, as scanf does, counts on the old type.
static bool is_pointed_to(const IrUnit *unit, const IrField *member)
{
    for (uint32_t i = 0; i < unit->functions.count; i++)
        if (find_node(unit->functions.items[i]->body, takes_address_of, member))
            return true;
    return false;
}

static bool shares_declaration(const IrType *type, const IrField *member)
{
    return (member > type->fields && span_equal(member[-1].type_span, member->type_span)) ||
           (member + 1 < type->fields + type->field_count &&
            span_equal(member[1].type_span, member->type_span));
}

static bool can_take_type(const IrField *twin, const IrType *due)
{
    const IrType *host = twin->type;
    if (due->kind == TYPE_VECTOR)
        return host->kind == TYPE_ARRAY && is_number(host->target) && host->count == due->count;
    return is_number(due) && (is_number(host) || host->kind == TYPE_BOOL) &&
           (host->size != due->size || host->kind != due->kind);
}

static void offer_types(RuleContext *ctx, Diagnostic *d, const IrType *host, const IrType *kernel)
{
    Fix *fix = NULL;
    for (const IrField *member = kernel->fields; member < kernel->fields + kernel->field_count; member++) {
        const IrField *twin = host_member(host, kernel, member);
        if (!twin || !can_take_type(twin, member->type) || shares_declaration(host, twin) ||
            span_equal(twin->span, member->span))
            continue;
        fix = fix ? fix : unsafe_fix(d, "give the host's members the kernel's types");
        fix_replace(fix, twin->type_span, "%s", host_type_for(ctx->arena, member->type));
        if (twin->type->kind == TYPE_ARRAY)
            fix_array_member(ctx, fix, twin);
        else
            fix_require(fix, !is_pointed_to(ctx->site->function->unit, twin));
    }
}

static void report_layouts(RuleContext *ctx, Span span, ArgSlot slot, const IrType *host)
{
    const IrType *kernel = slot.param->data;
    const IrField *member = first_disagreement(host, kernel),
                  *twin = member ? host_member(host, kernel, member) : NULL;
    const char *difference;
    if (!member)
        difference =
            arena_printf(ctx->arena, "it has %" PRIu64 " bytes on the host and %" PRIu64 " in the kernel",
                         host->size, kernel->size);
    else if (twin->offset != member->offset)
        difference =
            arena_printf(ctx->arena, "'%s' is at byte %" PRIu64 " on the host and %" PRIu64 " in the kernel",
                         member->name, twin->offset, member->offset);
    else
        difference = arena_printf(ctx->arena, "'%s' is not of one type in both", member->name);
    Diagnostic *d =
        report(ctx, span, "host and kernel disagree on '%s': %s", type_name(ctx->arena, kernel), difference);
    if (!d)
        return;
    label(d, "%s", slot_phrase(ctx, slot));
    note(d, twin ? twin->span : host->span, "the host declares it here");
    note(d, listing_origin(slot.kernel->signature->listing, member ? member->span : kernel->span),
         "the kernel declares it here");
    remark(d, "%s", layouts_table(ctx, host, kernel));
    offer_types(ctx, d, host, kernel);
}

// Three numbers side by side on the host, for a kernel's float3 or its like.
static void check_triples(RuleContext *ctx, const BoundBuffer *bound, const IrType *host,
                          const IrType *kernel)
{
    if (kernel->kind != TYPE_VECTOR || kernel->count != 3 || host->kind != TYPE_RECORD ||
        host->size != 3 * kernel->target->size)
        return;
    Diagnostic *d =
        report(ctx, bound->span, "%s holds '%s' of %" PRIu64 " bytes, but the kernel's '%s' has %" PRIu64,
               object_phrase(ctx, bound->buffer), type_name(ctx->arena, host), host->size,
               type_name(ctx->arena, kernel), kernel->size);
    note_param(d, bound->slot);
    remark(d, "a vector of three takes the room of four; use %s on the host, or vload3 in the kernel",
           host_type_for(ctx->arena, kernel));
}

static void check_buffer(RuleContext *ctx, const BoundBuffer *bound)
{
    const Memory *memory = bound->buffer->memory;
    const IrType *host = memory->element, *kernel = bound->slot.param->data;
    check_triples(ctx, bound, host, kernel);
    if (!structs_correspond(host, kernel) || (!memory->element_is_data && host->name != kernel->name))
        return;
    // The padding at the end matters only where another element follows.
    if (first_disagreement(host, kernel) ||
        (host->size != kernel->size && !number_is(memory->size, host->size)))
        report_layouts(ctx, bound->span, bound->slot, host);
}

static void check_value(RuleContext *ctx, const SetArg *arg)
{
    const IrType *kernel = arg->slot.param->data;
    Number size = value_number(arg->size->value);
    bool differs = kernel->size && !number_is(size, kernel->size);
    if (arg->host && structs_correspond(arg->host, kernel)) {
        if (differs || first_disagreement(arg->host, kernel))
            report_layouts(ctx, arg->value->span, arg->slot, arg->host);
    } else if (differs) {
        Diagnostic *d =
            report(ctx, arg->value->span, "%s is %s, but the host passes %s", slot_phrase(ctx, arg->slot),
                   param_phrase(ctx, arg->slot.param), bytes_phrase(ctx, size));
        note_param(d, arg->slot);
        remark_fails_with(d, CL_INVALID_ARG_SIZE);
    }
}

typedef struct {
    uint64_t size, alignment;
} Extent;

static uint64_t round_up(uint64_t size, uint64_t step)
{
    return step ? (size + step - 1) / step * step : size;
}

// What the type takes on a host that writes each vector as an array of numbers.
static Extent with_plain_arrays(const IrType *type)
{
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY) {
        Extent element = with_plain_arrays(type->target);
        return (Extent){element.size * type->count, element.alignment};
    }
    if (type->kind != TYPE_RECORD || type->is_union)
        return (Extent){type->size, type->alignment};
    Extent whole = {0, 1};
    for (const IrField *field = type->fields; field < type->fields + type->field_count; field++) {
        Extent member = with_plain_arrays(field->type);
        whole = (Extent){round_up(whole.size, member.alignment) + member.size,
                         MAX(whole.alignment, member.alignment)};
    }
    return (Extent){round_up(whole.size, whole.alignment), whole.alignment};
}

// A run has no host types, but the size of a buffer that the launch overruns may give the host's away.
static void check_strides(RuleContext *ctx, const Call *call)
{
    const Kernel *kernel = launched_body(call);
    for (uint32_t i = 0; kernel && i < kernel->signature->param_count; i++) {
        const IrType *type = kernel->signature->params[i].data;
        const Object *buffer = bound_memory(kernel, i);
        bool may_differ = buffer && type && (type->kind == TYPE_RECORD || type->kind == TYPE_VECTOR);
        uint64_t plain = may_differ ? with_plain_arrays(type).size : 0;
        if (!plain || plain >= type->size)
            continue;
        Launch launch = launch_of(call, kernel);
        Witness witness;
        if (!launch.dimensions ||
            !number_equal(number_mul(launch_volume(launch.global), number_of((int64_t)plain)),
                          buffer->memory->size) ||
            !launch_overruns(&launch, &kernel->signature->usage->params[i], buffer->memory->size, &witness))
            continue;
        Diagnostic *d =
            report(ctx, kernel_arg(kernel, i)->value_span,
                   "the buffer has %" PRIu64 " bytes for each '%s', but the kernel's has %" PRIu64, plain,
                   type_name(ctx->arena, type), type->size);
        note_param(d, arg_slot(kernel, i));
        remark(d, "that is its size with arrays in place of its vectors, which are aligned and padded;\n"
                  "use the cl_ vector types on the host");
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    SetArg arg;
    if (set_arg_read(&arg, call) && set_arg_passes_struct(&arg))
        check_value(ctx, &arg);
    each_typed_buffer(ctx, call, check_buffer);
    if (call->is_live)
        check_strides(ctx, call);
}

const Rule rule_struct_layout = {
    {"struct-layout", "structs", SEVERITY_ERROR, "Host and kernel disagree on a struct's size or offsets",
     .runs_live = true},
    .on_call = on_call,
};
