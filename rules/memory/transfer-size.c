// transfer-size: a size that is beyond the buffer or the host's data, is zero, or measures the wrong thing.
#include "model/memory.h"
#include "query/syntax.h"
#include "query/types.h"
#include "rules/history.h"
#include "rules/kernels.h"
#include "rules/memory/bounds.h"
#include "rules/memory/rectangles.h"
#include "rules/phrases.h"

#include <CL/cl.h>

enum { LARGEST_PATTERN = 128 };

// Under a vendor's flag, the host pointer may describe memory that has a size of its own.
static bool may_import(const Call *call)
{
    uint64_t flags = call_bits(call, ROLE_MEM_FLAGS);
    return call_argument(call, ROLE_HOST_PTR) && !value_is_null(call_value(call, ROLE_HOST_PTR)) &&
           (!flags || flags > 2 * CL_MEM_KERNEL_READ_AND_WRITE);
}

static bool check_zero(RuleContext *ctx, const Call *call, const Argument *size)
{
    if (!value_is_null(size->value) || (call->is_live ? call->status == 0 : may_import(call)))
        return false;
    // From 2.0 on a transfer of nothing is legal, if seldom meant.
    bool is_legal = call->function->action == ACTION_TRANSFER && !call->is_live &&
                    (!target_version(ctx) || target_version(ctx) >= 200);
    Diagnostic *d = report_as(ctx, is_legal ? SEVERITY_WARNING : SEVERITY_ERROR, size->span,
                              "%s has a size of 0", transfer_phrase(ctx, call));
    if (size->value.origin && !span_equal(size->value.origin->span, size->span))
        note(d, size->value.origin->span, "the size comes from here");
    if (is_legal)
        remark(d, "nothing is moved, and an OpenCL 1.x driver answers CL_INVALID_VALUE (-30)");
    else if (call->function->id != API_clSVMAlloc)
        remark_fails_with(d, api_enqueues(call->function) ? CL_INVALID_VALUE : CL_INVALID_BUFFER_SIZE);
    return true;
}

static bool is_reference_to_data(const IrType *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_HANDLE || (type->is_library && type->handle) ||
           is_container(type);
}

static bool check_pointer_measure(RuleContext *ctx, const Argument *size, Value host)
{
    const IrNode *measure = size->value.measure;
    const IrType *data = value_element(host);
    // With no data in sight, or with integers of that size, `sizeof(void *)` may well be meant for addresses.
    bool may_hold_addresses =
        !ir_child(measure, 0) &&
        (!data || (data->kind == TYPE_INT && data->size == measure->measured->size && !data->is_signed));
    if (!is_reference_to_data(measure->measured) || may_hold_addresses ||
        (data && is_reference_to_data(data)))
        return false;
    bool is_alone = number_is(size->value.number, (int64_t)measure->measured->size);
    bool is_lucky = number_equal(size->value.number, value_room(host)) || (!is_alone && !data) ||
                    (!is_alone && data->size == measure->measured->size);
    Diagnostic *d =
        report_as(ctx, is_lucky ? SEVERITY_WARNING : SEVERITY_ERROR, size->span,
                  "%s is the size of a %s, not of the data", quoted(ctx, measure, "the 'sizeof'"),
                  measure->measured->kind == TYPE_POINTER ? "pointer" : measure->measured->spelling);
    label(d, "%s", bytes_phrase(ctx, size->value.number));
    if (!span_equal(measure->span, size->span))
        note(d, measure->span, "this is always %" PRIu64, measure->measured->size);
    note_block(ctx, d, value_block(host));
    remark(d, "multiply the number of elements by the size of one");
    return true;
}

// The call takes any pointer, so a cast says that the memory is used for another type.
static bool is_cast_to_point_at(const IrNode *node, const IrType *type)
{
    return node && node->kind == IR_CAST && node->type->kind == TYPE_POINTER &&
           (node->type->target->size == type->size || node->type->target->kind == TYPE_UNKNOWN);
}

static bool check_element_measure(RuleContext *ctx, const Extents *extents)
{
    const Argument *size = extents->size;
    Value host = extents_host(extents);
    const IrType *measured = size->value.measure->measured, *data = data_element(host);
    if (!data || measured->size == data->size || !measured->size || measured->kind == TYPE_ARRAY ||
        is_cast_to_point_at(extents->host_node, measured))
        return false;
    Number count = number_div(size->value.number, number_of((int64_t)measured->size));
    // A caller's vector has a size too, though it is a symbol.
    Number room = number_sub(host.block->size, host.number);
    bool counts_all =
        !number_is(count, 1) && number_equal(number_mul(count, number_of((int64_t)data->size)), room);
    bool mixes_reals = measured->kind == TYPE_FLOAT && data->kind == TYPE_FLOAT &&
                       !number_equal(size->value.number, value_room(host));
    if (!counts_all && !mixes_reals)
        return false;
    Diagnostic *d =
        report_as(ctx, counts_all ? SEVERITY_ERROR : SEVERITY_WARNING, size->span,
                  "the size counts %" PRIu64 "-byte '%s' elements, but the data is %" PRIu64 "-byte '%s'",
                  measured->size, measured->spelling, data->size, data->spelling);
    note_block(ctx, d, host.block);
    if (!number_exceeds(number_mul(count, number_of((int64_t)data->size)), value_room(host)))
        fix_replace(unsafe_fix(d, "measure the data's type"), size->value.measure->span, "sizeof(%s)",
                    data->spelling);
    return true;
}

static void check_pattern(RuleContext *ctx, const Call *call, const Argument *pattern)
{
    int64_t step, size, offset;
    if (!value_constant(pattern->value, &step))
        return;
    Diagnostic *d = NULL;
    if (step <= 0 || step > LARGEST_PATTERN || (step & (step - 1)))
        d = report(ctx, pattern->span, "a pattern must have 1, 2, 4, ... or 128 bytes, and this has %" PRId64,
                   step);
    else if ((value_constant(call_value(call, ROLE_SIZE), &size) && size % step) ||
             (value_constant(call_value(call, ROLE_DST_OFFSET), &offset) && offset % step))
        d = report(ctx, pattern->span,
                   "the offset and the size must be multiples of the %" PRId64 "-byte pattern", step);
    else
        check_host_bounds(ctx, call, call_value(call, ROLE_PATTERN), number_of(step), pattern->span);
    remark_fails_with(d, CL_INVALID_VALUE);
}

static void check_overlap(RuleContext *ctx, const Call *call, const Extents *extents)
{
    Number size = value_number(extents->size->value);
    Range from = {call_number(call, ROLE_SRC_OFFSET), size}, to = {call_number(call, ROLE_DST_OFFSET), size};
    const Object *object = extents->buffers[0].object;
    if (object && object == extents->buffers[1].object && ranges_meet(from, to, number_unknown()))
        remark_fails_with(report(ctx, call->site->span, "the copy's source and destination overlap in %s",
                                 object_phrase(ctx, object)),
                          CL_MEM_COPY_OVERLAP);
}

// Whether the size is `exact`, rounded up in elements or in bytes.
static bool is_rounded_from(Number size, Number exact, Number unit)
{
    Number from, step;
    if (number_rounded_up(number_div(size, unit), &from, &step))
        return number_equal(number_mul(from, unit), exact);
    return number_rounded_up(size, &from, &step) && number_equal(from, exact);
}

static Number element_bytes(const Extents *extents)
{
    const IrType *element = data_element(extents_host(extents));
    return number_of(element ? element->size : 1);
}

static void check_rounding(RuleContext *ctx, const Extents *extents)
{
    Number size = value_number(extents->size->value);
    Value host = extents_host(extents);
    if (!size.sum || !is_rounded_from(size, value_room(host), element_bytes(extents)))
        return;
    Diagnostic *d =
        report_as(ctx, SEVERITY_WARNING, extents->size->span, "the size is rounded up, but %s has only %s",
                  block_phrase(ctx, host.block), bytes_phrase(ctx, value_room(host)));
    note_block(ctx, d, host.block);
    remark(d, "unless that is a multiple already, the driver runs past the end of that memory");
}

// The whole buffer's size fits only while the offset is 0.
static void check_whole_from_offset(RuleContext *ctx, const Call *call, const Extents *extents,
                                    const BufferSide *side)
{
    if (!side->offset || !number_equal(value_number(extents->size->value), side_size(side)))
        return;
    Number offset = value_number(side->offset->value);
    const Atom *part = number_atom(number_div(offset, element_bytes(extents)));
    const IrNode *loop = call->site->loop;
    bool moves = loop && offset.sum && !number_is_unknown(offset) && side->object->made &&
                 side->object->made->loop != loop;
    if (!moves && !(part && part->kind == ATOM_QUOTIENT))
        return;
    Diagnostic *d = report_as(ctx, SEVERITY_WARNING, extents->size->span,
                              "%s takes as many bytes as %s has, but from an offset",
                              transfer_phrase(ctx, call), object_phrase(ctx, side->object));
    note_made(ctx, d, side->object);
}

// A buffer of `rows` elements for data of `rows * columns`.
static void check_lost_factor(RuleContext *ctx, const Call *call, const Argument *size,
                              const BufferSide *side)
{
    const Atom *factor =
        side_size(side).sum ? number_atom(number_div(value_number(size->value), side_size(side))) : NULL;
    if (!factor || factor->kind != ATOM_SYMBOL || !factor->name || factor->freedom == FREEDOM_GUESS)
        return;
    Diagnostic *d =
        report_as(ctx, SEVERITY_WARNING, size->span, "%s takes '%s' times as many bytes as %s has",
                  transfer_phrase(ctx, call), factor->name, object_phrase(ctx, side->object));
    note_made(ctx, d, side->object);
}

static void check_bytes(RuleContext *ctx, const Call *call, const Extents *extents)
{
    const Argument *size = extents->size;
    Number bytes = value_number(size->value);
    if (check_zero(ctx, call, size))
        return;
    Value host = extents_host(extents);
    if (value_measure(size->value) &&
        (check_pointer_measure(ctx, size, host) || check_element_measure(ctx, extents)))
        return;
    for (int i = 0; i < 2; i++) {
        const BufferSide *side = &extents->buffers[i];
        if (side->offset &&
            check_buffer_bounds(ctx, call, side, (Range){value_number(side->offset->value), bytes},
                                size->span))
            return;
    }
    if (check_host_bounds(ctx, call, extents->hosts[0], bytes, size->span) ||
        check_host_bounds(ctx, call, extents->hosts[1], bytes, size->span))
        return;
    check_overlap(ctx, call, extents);
    // The rest fit for some inputs only.
    check_rounding(ctx, extents);
    for (int i = 0; i < 2; i++) {
        check_whole_from_offset(ctx, call, extents, &extents->buffers[i]);
        check_lost_factor(ctx, call, size, &extents->buffers[i]);
    }
}

// Any size is too much for a pointer that has no memory behind it.
static void check_host_pointer(RuleContext *ctx, const Call *call, const IrNode *node, Value pointer)
{
    const HostBlock *block = value_block(pointer);
    Span span = call->site->span;
    if (value_is_null(pointer) && call->function->action == ACTION_TRANSFER) {
        remark_fails_with(report(ctx, span, "the host pointer of %s is NULL", transfer_phrase(ctx, call)),
                          CL_INVALID_VALUE);
    } else if (pointer.kind == VALUE_UNSET && is_first_mention(node)) {
        remark(report(ctx, span, "the host pointer of %s is never set", transfer_phrase(ctx, call)),
               "the call allocates no host memory; point it at an array, or at memory from malloc");
    } else if (block && block->kind == BLOCK_HEAP && block->ended) {
        Diagnostic *d = report(ctx, span, "%s is given %s after it was freed", transfer_phrase(ctx, call),
                               block_phrase(ctx, block));
        note_path(ctx, d, block->ended, "it is freed here");
    }
}

// A run has no expressions to judge, but it sees a kernel read past a write that had a telling size.
static void check_short_writes(RuleContext *ctx, const Call *call)
{
    const Kernel *kernel = launched_body(call);
    for (uint32_t i = 0; kernel && i < kernel->signature->param_count; i++) {
        const Object *buffer = bound_memory(kernel, i);
        const Storage *storage = buffer && !buffer->memory->parent ? memory_storage(buffer) : NULL;
        if (!storage || !storage->first_write || storage->is_exposed)
            continue;
        const Region *region = &kernel->signature->usage->params[i];
        Number written = storage->first_bytes, size = buffer->memory->size;
        bool is_count = region->element_size > 1 &&
                        number_equal(number_mul(written, number_of((int64_t)region->element_size)), size);
        if ((!is_count && !number_is(written, call_pointer_size(call))) || region->may_write)
            continue;
        Launch launch = launch_of(call, kernel);
        Witness witness;
        if (!launch.dimensions || !launch_overruns(&launch, region, written, &witness))
            continue;
        Diagnostic *d =
            report_as(ctx, SEVERITY_WARNING, storage->first_write->span,
                      "the write fills %s of %s, and %s reads beyond them", bytes_phrase(ctx, written),
                      number_text(ctx->arena, size), kernel_phrase(ctx, kernel));
        remark(d, "that is %s",
               is_count ? "the number of elements, where bytes are due" : "the size of a pointer");
        note_at(d, call->site, "the kernel is launched here");
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    Extents extents;
    if (call->is_live)
        check_short_writes(ctx, call);
    check_rectangles(ctx, call);
    if (!call_extents(call, &extents))
        return;
    check_bytes(ctx, call, &extents);
    for (int i = 0; i < 2 && !value_is_null(extents.size->value); i++)
        check_host_pointer(ctx, call, extents.host_node, extents.hosts[i]);
    if (call_argument(call, ROLE_PATTERN_SIZE))
        check_pattern(ctx, call, call_argument(call, ROLE_PATTERN_SIZE));
}

static void on_host_access(RuleContext *ctx, const HostAccess *access)
{
    const HostBlock *block = value_block(access->pointer);
    Number end = number_add(access->pointer.number, access->size);
    if (!block || block->kind != BLOCK_MAPPED || end.sum || !number_exceeds(end, block->size))
        return;
    Diagnostic *d = report(ctx, ctx->site->span, "this reaches byte %" PRId64 " of a mapping of %s",
                           end.constant - 1, bytes_phrase(ctx, block->size));
    note_at(d, block->made, "the buffer is mapped here");
}

const Rule rule_transfer_size = {
    {"transfer-size", "memory", SEVERITY_ERROR, "A size that is too large, zero, or of the wrong thing",
     .runs_live = true},
    .on_call = on_call,
    .on_host_access = on_host_access,
};
