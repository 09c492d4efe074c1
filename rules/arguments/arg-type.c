// arg-type: an argument of the right size and the wrong type, or a buffer of the wrong elements.
#include "query/types.h"
#include "rules/arguments/elements.h"
#include "rules/phrases.h"
#include "rules/set_arg.h"

#include <CL/cl.h>
#include <string.h>

// No object lies this low, and no float or double that anyone means has so few bits.
enum { SMALL_BITS = 1 << 20 };

static const struct {
    uint32_t type;
    const char *name;
} image_types[] = {
    {CL_MEM_OBJECT_IMAGE1D, "image1d_t"},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t"},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t"},
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t"},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t"},
    {CL_MEM_OBJECT_IMAGE3D, "image3d_t"},
};

static Diagnostic *report_type(RuleContext *ctx, const SetArg *arg, Severity severity, const char *due,
                               const char *given)
{
    Diagnostic *d =
        report_as(ctx, severity, arg->value->span, "%s is %s, but %s is %s", slot_phrase(ctx, arg->slot), due,
                  quoted(ctx, arg->object, "what is passed"), given);
    note_param(d, arg->slot);
    return d;
}

static const char *of_type(RuleContext *ctx, const IrType *type)
{
    return arena_printf(ctx->arena, "of type '%s'", type_name(ctx->arena, type));
}

static void check_image_type(RuleContext *ctx, const SetArg *arg, const Image *image)
{
    const char *due = NULL, *given = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(image_types); i++) {
        due = strcmp(arg->slot.param->type->name, image_types[i].name) == 0 ? image_types[i].name : due;
        given = image->type == image_types[i].type ? image_types[i].name : given;
    }
    if (due && given && due != given)
        remark(report_type(ctx, arg, SEVERITY_ERROR, arena_printf(ctx->arena, "an %s", due),
                           arena_printf(ctx->arena, "an %s", given)),
               "the call fails, or the kernel reads the image in the wrong shape");
}

static void check_handle(RuleContext *ctx, const SetArg *arg, HandleKind kind)
{
    const Param *param = arg->slot.param;
    const Object *object = value_object_of(arg->content, HANDLE_MEM);
    MemoryKind memory = object ? object->memory->kind : MEMORY_UNKNOWN;
    bool fits = param->kind == PARAM_OPAQUE || (param->kind == PARAM_SAMPLER && kind == HANDLE_SAMPLER) ||
                (param->kind == PARAM_BUFFER && kind == HANDLE_MEM && memory != MEMORY_IMAGE) ||
                (param->kind == PARAM_IMAGE && kind == HANDLE_MEM && memory != MEMORY_BUFFER);
    if (fits && param->kind == PARAM_IMAGE && object)
        check_image_type(ctx, arg, &object->memory->image);
    if (fits)
        return;
    const char *given = memory == MEMORY_IMAGE    ? "an image"
                        : memory == MEMORY_BUFFER ? "a buffer"
                                                  : arena_printf(ctx->arena, "a %s", api_handles[kind].type);
    Diagnostic *d = report_type(ctx, arg, SEVERITY_ERROR, param_phrase(ctx, param), given);
    if (object && object->made)
        note(d, object->made->span, "it is made here");
    remark(d, param->kind == PARAM_VALUE
                  ? "the call succeeds, and the kernel gets the handle's bits as a number"
                  : "the call fails on some drivers, and on others the kernel crashes");
}

static bool is_small(Value content)
{
    int64_t bits;
    return value_constant(content, &bits) && bits > 0 && bits < SMALL_BITS;
}

// A 64-bit integer may hold a handle.
static void check_number_for_handle(RuleContext *ctx, const SetArg *arg)
{
    const IrType *scalar = scalar_of(arg->host);
    bool is_plain =
        is_number(scalar) && (scalar->kind == TYPE_FLOAT || scalar != arg->host ||
                              (!scalar->is_size_type && scalar->is_signed && !value_is_null(arg->content)));
    if (is_plain || is_small(arg->content))
        remark(report_type(ctx, arg, SEVERITY_ERROR, param_phrase(ctx, arg->slot.param), "a number"),
               "the driver takes it for a handle, so the call fails or crashes");
}

static void check_value(RuleContext *ctx, const SetArg *arg)
{
    const IrType *due = arg->slot.param->data;
    if (arg->call->is_live && due->kind == TYPE_FLOAT && due->size > 2 && is_small(arg->content))
        remark(report_type(ctx, arg, SEVERITY_WARNING, of_type(ctx, due),
                           arena_printf(ctx->arena, "the bits of the integer %" PRId64,
                                        arg->content.number.constant)),
               "the kernel reads them as a number next to zero");
    // arg-size speaks of a number that is cut short or overrun.
    if (!arg->host || (is_number(due) && arg->host->size != due->size) ||
        (arg->is_whole && arg->host->size != due->size) ||
        !numbers_differ(scalar_of(arg->host), scalar_of(due)))
        return;
    Severity severity = value_is_null(arg->content) ? SEVERITY_WARNING : SEVERITY_ERROR;
    Diagnostic *d = report_type(ctx, arg, severity, of_type(ctx, due), of_type(ctx, arg->host));
    remark(d, "the sizes agree, so the call succeeds, and the kernel reads the same bits as another number");
    fix_argument_type(ctx, d, arg);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    check_elements(ctx, call);
    SetArg arg;
    if (!set_arg_read(&arg, call) || !set_arg_due_size(&arg) ||
        !number_is(value_number(arg.size->value), set_arg_due_size(&arg)) || set_arg_address_fault(&arg))
        return;
    if (set_arg_handle(&arg))
        check_handle(ctx, &arg, set_arg_handle(&arg));
    else if (arg.slot.param->kind == PARAM_VALUE)
        check_value(ctx, &arg);
    else
        check_number_for_handle(ctx, &arg);
}

const Rule rule_arg_type = {
    {"arg-type", "arguments", SEVERITY_ERROR, "An argument has the right size and the wrong type",
     .runs_live = true},
    .on_call = on_call,
    .on_host_access = check_mapped_elements,
};
