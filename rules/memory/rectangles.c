// Turns origins, regions and pitches into runs of bytes.
#include "rules/memory/rectangles.h"

#include "model/memory.h"
#include "rules/arguments/channels.h"
#include "rules/memory/bounds.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// The bytes from the first of a rectangle to its last.
static Range rectangle(const Call *call, ApiRole origin_role, ApiRole row_role, ApiRole slice_role)
{
    const Argument *origin = call_argument(call, origin_role), *region = call_argument(call, ROLE_REGION);
    Number pitch[3] = {number_of(1), call_number(call, row_role), call_number(call, slice_role)};
    Range range = {number_of(0), number_of(1)};
    for (uint32_t i = 0; i < 3; i++) {
        if (i > 0 && number_is(pitch[i], 0))
            pitch[i] = number_mul(pitch[i - 1], value_number(argument_item(region, i - 1)));
        Number last = number_sub(value_number(argument_item(region, i)), number_of(1));
        range.offset = number_add(range.offset, number_mul(value_number(argument_item(origin, i)), pitch[i]));
        range.size = number_add(range.size, number_mul(last, pitch[i]));
    }
    return range;
}

static void check_rectangle_side(RuleContext *ctx, const Call *call, ApiRole memory, ApiRole host,
                                 Range range)
{
    Span span = argument_span(call, ROLE_REGION);
    if (!check_buffer_bounds(ctx, call, &(BufferSide){call_handle(call, memory)}, range, span))
        check_host_bounds(ctx, call, call_value(call, host), range_end(range), span);
}

static void check_buffer_rectangles(RuleContext *ctx, const Call *call)
{
    const Argument *region = call_argument(call, ROLE_REGION);
    for (uint32_t i = 0; i < 3; i++)
        if (value_is_null(argument_item(region, i))) {
            Diagnostic *d = report(ctx, region->span,
                                   "region[%" PRIu32 "] is 0; a dimension that is not used must be 1", i);
            remark_fails_with(d, CL_INVALID_VALUE);
            return;
        }
    check_rectangle_side(ctx, call, ROLE_SRC_MEM, ROLE_SRC_HOST,
                         rectangle(call, ROLE_SRC_ORIGIN, ROLE_SRC_ROW_PITCH, ROLE_SRC_SLICE_PITCH));
    check_rectangle_side(ctx, call, ROLE_DST_MEM, ROLE_DST_HOST,
                         rectangle(call, ROLE_DST_ORIGIN, ROLE_DST_ROW_PITCH, ROLE_DST_SLICE_PITCH));
}

// The bytes of the first slice, which is all of a 2D image.
static Number slice_bytes(const Image *image, Number width, Number height, Number pitch)
{
    uint32_t pixel = pixel_size(image->channel_order, image->channel_type);
    Number row = pixel ? number_mul(width, number_of(pixel)) : number_unknown();
    return number_add(number_mul(number_is(pitch, 0) ? row : pitch, number_sub(height, number_of(1))), row);
}

static void check_image_transfer(RuleContext *ctx, const Call *call, ApiRole image, ApiRole host,
                                 ApiRole pitch)
{
    const Object *object = call_handle(call, image);
    const Argument *region = call_argument(call, ROLE_REGION);
    if (object && object->memory->image.type != CL_MEM_OBJECT_IMAGE1D_ARRAY)
        check_host_bounds(ctx, call, call_value(call, host),
                          slice_bytes(&object->memory->image, value_number(argument_item(region, 0)),
                                      value_number(argument_item(region, 1)), call_number(call, pitch)),
                          region->span);
}

static void check_new_image(RuleContext *ctx, const Call *call, const Argument *host)
{
    Image image = memory_describe(call).image;
    if (image.type == CL_MEM_OBJECT_IMAGE2D || image.type == CL_MEM_OBJECT_IMAGE3D)
        check_host_bounds(ctx, call, host->value,
                          slice_bytes(&image, image.width, image.height, image.row_pitch), host->span);
}

void check_rectangles(RuleContext *ctx, const Call *call)
{
    ApiId id = call->function->id;
    if (id == API_clEnqueueReadBufferRect || id == API_clEnqueueWriteBufferRect ||
        id == API_clEnqueueCopyBufferRect)
        check_buffer_rectangles(ctx, call);
    else if (id == API_clEnqueueReadImage)
        check_image_transfer(ctx, call, ROLE_SRC_MEM, ROLE_DST_HOST, ROLE_DST_ROW_PITCH);
    else if (id == API_clEnqueueWriteImage)
        check_image_transfer(ctx, call, ROLE_DST_MEM, ROLE_SRC_HOST, ROLE_SRC_ROW_PITCH);
    else if (call->function->result == RESULT_MEM && call_argument(call, ROLE_IMAGE_FORMAT))
        check_new_image(ctx, call, call_argument(call, ROLE_HOST_PTR));
}
