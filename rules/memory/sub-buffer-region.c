// sub-buffer-region: a region outside its parent, a parent that can have none, or a misaligned origin.
#include "model/device.h"
#include "model/memory.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static void check_alignment(RuleContext *ctx, const Call *call, const Argument *region, int64_t origin)
{
    int64_t own = (int64_t)object_device(call_handle(call, ROLE_MEM))->base_address_alignment;
    int64_t alignment = own ? own : LEAST_BASE_ALIGNMENT;
    if (origin % alignment == 0)
        return;
    Diagnostic *d =
        report_as(ctx, SEVERITY_WARNING, region->span, "the sub-buffer's origin, %s, is no multiple of %s%s",
                  count_phrase(ctx, origin), bytes_phrase(ctx, number_of(alignment)),
                  own ? ", this device's alignment" : "");
    const IrNode *source = argument_item(region, 0).origin;
    if (source)
        note(d, source->span, "the origin comes from here");
    remark(d, "most devices answer CL_MISALIGNED_SUB_BUFFER_OFFSET (-13); align the origin to\n"
              "CL_DEVICE_MEM_BASE_ADDR_ALIGN, which counts bits, or pass the kernel an offset");
}

static bool check_parent(RuleContext *ctx, const Call *call, const Object *parent)
{
    const Memory *memory = parent->memory;
    if (!memory->parent && memory->kind != MEMORY_IMAGE)
        return false;
    Diagnostic *d = report(ctx, argument_span(call, ROLE_MEM), "a sub-buffer cannot be made of %s",
                           memory->kind == MEMORY_IMAGE ? "an image" : "a sub-buffer");
    note_made(ctx, d, parent);
    if (memory->kind != MEMORY_IMAGE)
        remark(d, "make it of the whole buffer, with the two origins added");
    remark_fails_with(d, CL_INVALID_MEM_OBJECT);
    return true;
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->id != API_clCreateSubBuffer)
        return;
    const Object *parent = call_handle(call, ROLE_MEM);
    const Argument *region = call_argument(call, ROLE_BUFFER_REGION);
    Range range = {value_number(argument_item(region, 0)), value_number(argument_item(region, 1))};
    int64_t origin;
    if (parent && check_parent(ctx, call, parent))
        return;
    if (number_is(range.size, 0)) {
        remark_fails_with(report(ctx, region->span, "the sub-buffer has a size of 0"),
                          CL_INVALID_BUFFER_SIZE);
    } else if (parent && range_overruns(range, parent->memory->size)) {
        Diagnostic *d = report(ctx, region->span, "the region ends after %s, but %s has %s",
                               bytes_phrase(ctx, range_end(range)), object_phrase(ctx, parent),
                               bytes_phrase(ctx, parent->memory->size));
        note_made(ctx, d, parent);
        remark(d, "a region is an origin and a size, not a beginning and an end");
        remark_fails_with(d, CL_INVALID_VALUE);
    } else if (number_constant(range.offset, &origin)) {
        check_alignment(ctx, call, region, origin);
    }
}

const Rule rule_sub_buffer_region = {
    {"sub-buffer-region", "memory", SEVERITY_ERROR,
     "A sub-buffer that lies outside its parent or is misaligned", .runs_live = true},
    .on_call = on_call,
};
