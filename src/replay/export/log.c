// The log: a line for each call. Arguments are written by their roles, so no function has code of its own
// here.
#include "api/info.h"
#include "api/status.h"
#include "model/kernel.h"
#include "replay/export/constants.h"
#include "replay/export/writer.h"
#include "report/terminal.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_SHOWN_ITEMS = 16 };

static const char *const role_names[ROLE_LIMIT] = {
#define ROLE(name, ...) [ROLE_##name] = #name,
#include "api/roles.def"
#undef ROLE
};

void log_process(Export *export, const char *program)
{
    g_string_append_printf(export->text, "# process %" PRIu32 " of ", export->pid);
    append_printable(export->text, program, -1);
    g_string_append_c(export->text, '\n');
}

static void append_address(GString *text, uint64_t address)
{
    if (address)
        g_string_append_printf(text, "0x%" PRIx64, address);
    else
        g_string_append(text, "NULL");
}

static void append_handle(Export *export, HandleKind kind, uint64_t address)
{
    if (!address) {
        g_string_append(export->text, "NULL");
        return;
    }
    g_string_append_c(g_string_append(export->text, api_handles[kind].noun), '#');
    append_number(export->text, object_number(export, kind, address));
}

static void append_quoted(GString *text, const char *string, gssize length)
{
    append_printable(g_string_append_c(text, '"'), string, length);
    g_string_append_c(text, '"');
}

// Handles of that kind, or with HANDLE_NONE numbers. The unfilled end of a list of answers is left out.
static void append_items(Export *export, HandleKind kind, const TraceArgument *argument, bool is_answer)
{
    uint32_t count = argument->count;
    while (is_answer && count && !argument->items[count - 1])
        count--;
    g_string_append_c(export->text, '{');
    for (uint32_t i = 0; i < MIN(count, MAX_SHOWN_ITEMS); i++) {
        g_string_append(export->text, i ? ", " : "");
        if (kind)
            append_handle(export, kind, argument->items[i]);
        else
            append_number(export->text, argument->items[i]);
    }
    g_string_append(export->text, count > MAX_SHOWN_ITEMS ? ", ...}" : "}");
}

// As the kernel will read it, where its parameter is known.
static void append_kernel_argument(Export *export, const Call *call, const TraceCall *recorded, uint64_t bits)
{
    const Object *object = value_object(argument_item(call_argument(call, ROLE_ARG_VALUE), 0));
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    const Signature *signature = kernel ? kernel->kernel->signature : NULL;
    uint64_t index = trace_value(recorded, ROLE_ARG_INDEX), size = trace_value(recorded, ROLE_ARG_SIZE);
    const IrType *type = signature && index < signature->param_count ? signature->params[index].type : NULL;
    union {
        uint64_t bits;
        float single;
        double wide;
    } as = {bits};
    if (object)
        append_handle(export, object->kind, bits);
    else if (type && type->kind == TYPE_FLOAT && type->size == size && size >= sizeof as.single)
        g_string_append_printf(export->text, "%.9g", size == sizeof as.single ? as.single : as.wide);
    else if (type && type->kind == TYPE_INT && type->is_signed && size - 1 < sizeof bits)
        g_string_append_printf(export->text, "%" PRId64,
                               (int64_t)(bits << (64 - 8 * size)) >> (64 - 8 * size));
    else if (type && type->kind == TYPE_INT)
        append_number(export->text, bits);
    else
        g_string_append_printf(export->text, "0x%" PRIx64, bits);
}

static void append_answer(Export *export, const TraceCall *recorded, uint64_t word)
{
    const InfoQuery *query = info_find((int64_t)trace_value(recorded, ROLE_INFO_NAME));
    uint64_t size = trace_item(recorded, ROLE_INFO_SIZE_OUT, 0);
    bool is_whole = query && size <= sizeof word && recorded->outcome.status == CL_SUCCESS;
    if (is_whole && info_handle(query))
        append_handle(export, info_handle(query), word);
    else if (is_whole && query->class == INFO_INTEGER)
        append_number(export->text, word);
    else
        g_string_append(export->text, "...");
}

static void append_scalar(GString *text, ApiRole role, uint64_t value)
{
    switch (role) {
    case ROLE_CALLBACK:
    case ROLE_USER_DATA:
    case ROLE_OPERAND:
        append_address(text, value);
        break;
    case ROLE_INFO_NAME:
    case ROLE_DEVICE_TYPE:
    case ROLE_QUEUE_FLAGS:
    case ROLE_MEM_FLAGS:
    case ROLE_MAP_FLAGS:
    case ROLE_MIGRATION_FLAGS:
    case ROLE_BLOCKING:
    case ROLE_EXECUTION_STATUS:
        append_constant(text, role, value);
        break;
    default:
        append_number(text, value);
    }
}

static void append_image(GString *text, const uint64_t *desc)
{
    append_constant(g_string_append_c(text, '{'), ROLE_IMAGE_DESC, desc[DESC_TYPE]);
    g_string_append_printf(text, ", %" PRIu64 " x %" PRIu64 " x %" PRIu64 "}", desc[DESC_WIDTH],
                           desc[DESC_HEIGHT], desc[DESC_DEPTH]);
}

static void append_sources(GString *text, const TraceArgument *argument)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < argument->count; i++)
        bytes += argument->texts[i].length;
    g_string_append_printf(text, "<%zu bytes>", bytes);
}

// For an argument that has items.
static void append_pointee(Export *export, const Call *call, const TraceCall *recorded, int index)
{
    const ApiRoleInfo *role = &api_roles[recorded->function->roles[index]];
    const TraceArgument *argument = &recorded->arguments[index];
    GString *text = export->text;
    if (role->shape == SHAPE_STRING) {
        append_quoted(text, argument->texts[0].text, (gssize)argument->texts[0].length);
    } else if (role->shape == SHAPE_STRINGS) {
        append_sources(text, argument);
    } else if (role->shape == SHAPE_PROPERTIES) {
        append_properties(g_string_append_c(text, '{'), argument->items, argument->count);
        g_string_append_c(text, '}');
    } else if (role->shape == SHAPE_IMAGE_FORMAT && argument->count == 2) {
        append_image_format(g_string_append_c(text, '{'), argument->items[0], argument->items[1]);
        g_string_append_c(text, '}');
    } else if (role->shape == SHAPE_IMAGE_DESC && argument->count == DESC_ITEM_COUNT) {
        append_image(text, argument->items);
    } else if (role->shape == SHAPE_ARG_VALUE) {
        append_kernel_argument(export, call, recorded, argument->items[0]);
    } else if (role->shape == SHAPE_BYTES_OUT) {
        append_answer(export, recorded, argument->items[0]);
    } else if (role->shape == SHAPE_HANDLES_OUT && !role->count) {
        append_handle(export, role->handle, argument->items[0]);
    } else if (role->shape == SHAPE_UINT_OUT || role->shape == SHAPE_SIZE_OUT) {
        append_number(text, argument->items[0]);
    } else {
        append_items(export, role->handle, argument, shape_is_answer(role->shape));
    }
}

// What a program usually leaves out, or what another argument shows, is not worth its room.
static bool is_shown(ApiRole role, const TraceArgument *argument)
{
    switch (role) {
    case ROLE_STATUS_OUT:
    case ROLE_OTHER_OUT:
    case ROLE_SOURCE_LENGTHS:
        return false;
    case ROLE_WAIT_COUNT:
    case ROLE_DEVICE_COUNT:
        return argument->value && !argument[1].count;
    case ROLE_CALLBACK:
    case ROLE_USER_DATA:
    case ROLE_HOST_PTR:
        return argument->value;
    case ROLE_ARG_VALUE:
    case ROLE_LOCAL_SIZE:
        return true;
    default:
        return !argument->is_ignored && (argument->value || !shape_has_items(api_roles[role].shape));
    }
}

static void append_argument(Export *export, const Call *call, const TraceCall *recorded, int index)
{
    ApiRole role = recorded->function->roles[index];
    const TraceArgument *argument = &recorded->arguments[index];
    ApiShape shape = api_roles[role].shape;
    GString *text = export->text;
    if (shape != SHAPE_HANDLE || role == ROLE_SRC_MEM || role == ROLE_DST_MEM || !argument->value) {
        for (const char *letter = role_names[role]; *letter; letter++)
            g_string_append_c(text, g_ascii_tolower(*letter));
        g_string_append_c(text, '=');
    }
    if (shape == SHAPE_SCALAR)
        append_scalar(text, role, argument->value);
    else if (shape == SHAPE_HANDLE)
        append_handle(export, api_roles[role].handle, argument->value);
    else if (argument->count)
        append_pointee(export, call, recorded, index);
    else
        append_address(text, argument->value);
    const Object *kernel = role == ROLE_KERNEL ? call_handle(call, role) : NULL;
    if (kernel && kernel->kernel->name)
        append_quoted(g_string_append_c(text, ' '), kernel->kernel->name, -1);
}

static void append_outcome(Export *export, const TraceCall *recorded)
{
    const ApiFunction *function = recorded->function;
    GString *text = export->text;
    if (!recorded->outcome.returned) {
        g_string_append(text, " did not return");
        return;
    }
    g_string_append(text, function->result == RESULT_VOID ? "" : " = ");
    if (recorded->outcome.status != CL_SUCCESS)
        g_string_append_printf(text, "%s (%d)", status_name(recorded->outcome.status),
                               recorded->outcome.status);
    else if (api_result_handle(function))
        append_handle(export, api_result_handle(function), recorded->result);
    else if (function->result == RESULT_POINTER)
        append_address(text, recorded->result);
    else if (function->result == RESULT_STATUS)
        g_string_append(text, "CL_SUCCESS");
    if (recorded->host_time) {
        append_fixed(g_string_append(text, " in "), recorded->host_time / 100, 1);
        g_string_append(text, " us");
    }
    if (recorded->has_device_time) {
        append_fixed(g_string_append(text, ", "), recorded->device_time / 100, 1);
        g_string_append(text, " us on the device");
    }
}

void log_call(Export *export, const Call *call, const TraceCall *recorded)
{
    const CallDetails *details = &recorded->details;
    GString *text = export->text;
    if (details->began) {
        export->origin = export->origin ? export->origin : details->began;
        append_fixed(text, (details->began - MIN(export->origin, details->began)) / 1000, 6);
        append_number(g_string_append(text, " t"), thread_number(export, details->thread));
    } else {
        g_string_append(text, "-        - ");
    }
    g_string_append(g_string_append_c(text, ' '), place_names(export, call->site)->text);
    append_printable(g_string_append(text, ": "), recorded->function->name, -1);
    g_string_append_c(text, '(');
    size_t start = text->len;
    for (int i = 0; recorded->function->roles[i]; i++) {
        if (!is_shown(recorded->function->roles[i], &recorded->arguments[i]))
            continue;
        g_string_append(text, text->len > start ? ", " : "");
        append_argument(export, call, recorded, i);
    }
    g_string_append_c(text, ')');
    append_outcome(export, recorded);
    g_string_append_c(text, '\n');
}
