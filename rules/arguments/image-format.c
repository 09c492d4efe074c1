// image-format: a channel type that the kernel does not fit; an illegal format, pitch, origin or region.
#include "rules/arguments/channels.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static void check_texels(RuleContext *ctx, const Call *call, const Kernel *kernel, uint32_t index)
{
    static const char *const suffixes[] = {[TEXEL_FLOAT] = "f", [TEXEL_INT] = "i", [TEXEL_UINT] = "ui"};
    const Object *image = bound_memory(kernel, index);
    const ChannelType *type = image ? channel_type(image->memory->image.channel_type) : NULL;
    const TexelUse *uses = kernel->signature->usage->params[index].texels;
    // A kernel that has the fitting call too may choose between them.
    if (!type || uses[type->texel].function)
        return;
    Launch launch = launch_of(call, kernel);
    for (const TexelUse *use = uses; use < uses + TEXEL_KIND_COUNT; use++) {
        if (!use->function || !launch_may_reach(&launch, use->guard, false))
            continue;
        Diagnostic *d = report(ctx, kernel->args.items[index].value_span,
                               "%s is used with %s, but the image has %s channels",
                               slot_phrase(ctx, arg_slot(kernel, index)), use->function, type->name);
        note(d, use->span, "the kernel calls it here");
        note(d, image->made->span, "the image is made here");
        remark(d, "the values are undefined; use %s_image%s, or another channel type",
               *use->function == 'r' ? "read" : "write", suffixes[type->texel]);
    }
}

static void check_format(RuleContext *ctx, const Call *call, const Image *image)
{
    const ChannelOrder *order = channel_order(image->channel_order);
    const ChannelType *type = channel_type(image->channel_type);
    Span span = argument_span(call, ROLE_IMAGE_FORMAT);
    Diagnostic *d = NULL;
    if (channel_type(image->channel_order) || channel_order(image->channel_type))
        d = report(ctx, span, "the image format must give a channel order first, and then a channel type");
    else if (order && type && !channels_combine(order, type))
        d = report_as(ctx, type->is_packed ? SEVERITY_ERROR : SEVERITY_WARNING, span,
                      "%s with %s is not an image format%s", order->name, type->name,
                      type->is_packed ? "" : " of OpenCL 1 or 2");
    remark_fails_with(d, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    if (order && order->value == CL_RGB && type && !type->is_packed)
        remark(d, "CL_RGB is for packed types alone; pad each pixel to CL_RGBA");
}

static void check_row_pitch(RuleContext *ctx, Span span, Number pitch, Number width, const Image *image)
{
    uint32_t pixel = pixel_size(image->channel_order, image->channel_type);
    Number row = number_mul(width, number_of(pixel));
    if (pixel && !number_is(pitch, 0) && number_exceeds(row, pitch))
        remark(report(ctx, span, "the row pitch is %s, but a row has %s", bytes_phrase(ctx, pitch),
                      bytes_phrase(ctx, row)),
               "the call fails: a pitch counts bytes, not pixels, and 0 means rows with no padding");
}

static void check_creation(RuleContext *ctx, const Call *call)
{
    Memory memory = memory_describe(call);
    const Image *image = &memory.image;
    const Argument *shape =
        call_argument(call, call_argument(call, ROLE_IMAGE_DESC) ? ROLE_IMAGE_DESC : ROLE_ROW_PITCH);
    uint32_t pixel = pixel_size(image->channel_order, image->channel_type);
    bool has_rows = image->type == CL_MEM_OBJECT_IMAGE2D || image->type == CL_MEM_OBJECT_IMAGE3D ||
                    image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    bool has_parent =
        call_argument(call, ROLE_IMAGE_DESC) && !value_is_null(argument_item(shape, DESC_BUFFER));
    check_format(ctx, call, image);
    if (number_is(image->width, 0) || (has_rows && number_is(image->height, 0)) ||
        (image->type == CL_MEM_OBJECT_IMAGE3D && number_is(image->depth, 0)))
        remark(report(ctx, shape->span, "the image has a side of no pixels"), "the call fails");
    else if (value_is_null(call_value(call, ROLE_HOST_PTR)) && !has_parent &&
             number_exceeds(image->row_pitch, number_of(0)) && !number_atom(image->row_pitch))
        remark(report(ctx, shape->span, "the image has a row pitch, but no host pointer for it to describe"),
               "the call fails; pass 0");
    else if (pixel && !image->row_pitch.sum && image->row_pitch.constant % pixel &&
             number_exceeds(image->row_pitch, number_mul(image->width, number_of(pixel))))
        remark(report(ctx, shape->span, "the row pitch of %s is not a whole number of %u-byte pixels",
                      bytes_phrase(ctx, image->row_pitch), pixel),
               "the call fails");
    else
        check_row_pitch(ctx, shape->span, image->row_pitch, image->width, image);
}

static Number extent_of(const Image *image, int axis)
{
    if (axis == 0)
        return image->width;
    switch (image->type) {
    case CL_MEM_OBJECT_IMAGE1D:
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return number_of(1);
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return axis == 1 ? image->array_size : number_of(1);
    case CL_MEM_OBJECT_IMAGE2D:
        return axis == 1 ? image->height : number_of(1);
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return axis == 1 ? image->height : image->array_size;
    case CL_MEM_OBJECT_IMAGE3D:
        return axis == 1 ? image->height : image->depth;
    default:
        return number_unknown();
    }
}

static Diagnostic *check_axis(RuleContext *ctx, const Image *image, const Argument *origin,
                              const Argument *region, int axis)
{
    Number length = value_number(argument_item(region, axis)), extent = extent_of(image, axis);
    Range range = {value_number(argument_item(origin, axis)), length};
    if (number_is(length, 0))
        return report(
            ctx, region->span,
            "region[%d] is 0, but each side of a region is at least 1, even one that the image lacks", axis);
    if (!range_overruns(range, extent))
        return NULL;
    const char *reach = number_text(ctx->arena, range_end(range)), *limit = number_text(ctx->arena, extent);
    if (!reach || !limit)
        return report(ctx, region->span, "origin[%d] + region[%d] is beyond the image's pixels", axis, axis);
    return report(ctx, region->span,
                  "origin[%d] + region[%d] is %s, but the image ends at %s; both count pixels", axis, axis,
                  reach, limit);
}

static bool check_triple(RuleContext *ctx, const Call *call, const Argument *triple, const char *what)
{
    bool is_short =
        number_exceeds(number_of(INT64_C(3) * call_pointer_size(call)), value_room(triple->value)) &&
        !value_room(triple->value).sum;
    for (uint32_t i = 0; i < triple->item_count; i++)
        is_short |= triple->items[i].kind == VALUE_UNSET;
    if (is_short)
        remark(
            report(ctx, triple->span, "the %s takes three size_t values, even for a 2D image, but has fewer",
                   what),
            "the driver takes what lies in memory for the rest; end an origin with 0, and a region with 1");
    return !is_short;
}

static void check_region(RuleContext *ctx, const Call *call, ApiRole memory_role, ApiRole origin_role,
                         ApiRole pitch_role)
{
    const Object *object = call_handle(call, memory_role);
    const Argument *origin = call_argument(call, origin_role), *region = call_argument(call, ROLE_REGION);
    if (!object || object->memory->kind != MEMORY_IMAGE || !origin ||
        !check_triple(ctx, call, region, "region") || !check_triple(ctx, call, origin, "origin"))
        return;
    for (int axis = 0; axis < 3; axis++) {
        Diagnostic *d = check_axis(ctx, &object->memory->image, origin, region, axis);
        note(d, object->made->span, "the image is made here");
        remark_fails_with(d, CL_INVALID_VALUE);
    }
    const Argument *pitch = call_argument(call, pitch_role);
    if (pitch)
        check_row_pitch(ctx, pitch->span, value_number(pitch->value), value_number(argument_item(region, 0)),
                        &object->memory->image);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Kernel *kernel = launched_body(call);
    for (uint32_t i = 0; kernel && i < kernel->signature->param_count; i++)
        if (kernel->signature->params[i].kind == PARAM_IMAGE)
            check_texels(ctx, call, kernel, i);
    if (call->function->result == RESULT_MEM && call_argument(call, ROLE_IMAGE_FORMAT))
        check_creation(ctx, call);
    if (api_enqueues(call->function) && call_argument(call, ROLE_REGION)) {
        check_region(ctx, call, ROLE_SRC_MEM, ROLE_SRC_ORIGIN, ROLE_DST_ROW_PITCH);
        check_region(ctx, call, ROLE_DST_MEM, ROLE_DST_ORIGIN, ROLE_SRC_ROW_PITCH);
        check_region(ctx, call, ROLE_MEM, ROLE_ORIGIN, ROLE_ROW_PITCH);
    }
}

const Rule rule_image_format = {
    {"image-format", "arguments", SEVERITY_ERROR,
     "An image's format does not fit its kernel, or its format, pitch or region is illegal",
     .runs_live = true},
    .on_call = on_call,
};
