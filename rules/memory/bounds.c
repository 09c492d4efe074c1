// Reports bytes beyond a buffer or a host object, with the usual cause where it shows.
#include "rules/memory/bounds.h"

#include "query/types.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

const char *transfer_phrase(RuleContext *ctx, const Call *call)
{
    return api_enqueues(call->function)             ? command_phrase(ctx, call->function, NULL)
           : call_argument(call, ROLE_IMAGE_FORMAT) ? "the new image"
                                                    : "the new buffer";
}

typedef enum { OVERRUN_NONE, OVERRUN_SOMETIMES, OVERRUN_ALWAYS } Overrun;

static Overrun find_overrun(RuleContext *ctx, Range range, Number whole)
{
    if (range_overruns(range, whole) || must(ctx, number_less(whole, range_end(range))))
        return OVERRUN_ALWAYS;
    return can_exceed(ctx, range_end(range), whole) ? OVERRUN_SOMETIMES : OVERRUN_NONE;
}

bool check_buffer_bounds(RuleContext *ctx, const Call *call, const BufferSide *side, Range range, Span span)
{
    Overrun overrun = find_overrun(ctx, range, side_size(side));
    if (!overrun)
        return false;
    const char *from = number_is(range.offset, 0) ? NULL : number_text(ctx->arena, range.offset);
    Diagnostic *d = report_as(ctx, overrun == OVERRUN_ALWAYS ? SEVERITY_ERROR : SEVERITY_WARNING, span,
                              "%s takes %s%s%s, but %s has %s", transfer_phrase(ctx, call),
                              bytes_phrase(ctx, range.size), from ? " at offset " : "", from ? from : "",
                              object_phrase(ctx, side->object), bytes_phrase(ctx, side_size(side)));
    note_made(ctx, d, side->object);
    remark_fails_with(d, CL_INVALID_VALUE);
    return true;
}

bool check_host_bounds(RuleContext *ctx, const Call *call, Value pointer, Number size, Span span)
{
    if (!value_block(pointer))
        return false;
    const IrVar *var = number_is(pointer.number, 0) ? pointer.block->var : NULL;
    bool is_pointer = var && var->type->kind == TYPE_POINTER, is_vector = var && is_std_vector(var->type);
    bool is_buffer = var && var->type->handle == HANDLE_MEM;
    bool is_formula = size.sum && !number_is_unknown(size);
    Overrun overrun = is_formula && (is_pointer || is_vector || is_buffer) ? OVERRUN_ALWAYS
                      : pointer.block->kind == BLOCK_UNKNOWN
                          ? OVERRUN_NONE
                          : find_overrun(ctx, (Range){pointer.number, size}, pointer.block->size);
    if (!overrun)
        return false;
    Diagnostic *d = report_as(
        ctx, pointer.block->is_reserved || overrun == OVERRUN_SOMETIMES ? SEVERITY_WARNING : SEVERITY_ERROR,
        span, "%s takes %s, but %s has %s%s", transfer_phrase(ctx, call), bytes_phrase(ctx, size),
        block_phrase(ctx, pointer.block), bytes_phrase(ctx, value_room(pointer)),
        number_is(pointer.number, 0) ? "" : " from there on");
    note_block(ctx, d, pointer.block);
    if (is_pointer)
        remark(d, "this is the address of the pointer itself, not of the data; drop the '&'");
    else if (is_vector)
        remark(d, "this is the address of the vector itself, not of its elements; use data()");
    else if (is_buffer)
        remark(d, "this is the address of a handle, not of data; clEnqueueCopyBuffer copies between buffers");
    remark(d, pointer.block->is_reserved
                  ? "reserve() adds no elements, so the vector stays as short as it was; use resize()"
                  : "the driver cannot know, and runs past the end of that memory");
    return true;
}
