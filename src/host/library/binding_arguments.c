// Maps the C++ bindings' parameters to the C API's roles, by their names, which all versions share.
#include "host/library/bindings.h"

#include "host/library/std_containers.h"
#include "host/library/std_strings.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

#include <string.h>

// The parameter takes the first of these roles that the function has.
static const struct {
    const char *name;
    uint8_t roles[5];
} parameters[] = {
    {"addressing_mode", {ROLE_ADDRESSING}},
    {"blocking", {ROLE_BLOCKING}},
    {"buffer", {ROLE_MEM, ROLE_SRC_MEM, ROLE_DST_MEM}},
    {"buffer_create_info", {ROLE_BUFFER_REGION}},
    {"buffer_create_type", {ROLE_CREATE_TYPE}},
    {"context", {ROLE_CONTEXT}},
    {"data", {ROLE_USER_DATA}},
    {"depth", {ROLE_DEPTH}},
    {"device", {ROLE_DEVICE, ROLE_DEVICES}},
    {"devices", {ROLE_DEVICES}},
    {"dst", {ROLE_DST_MEM}},
    {"dst_offset", {ROLE_DST_OFFSET}},
    {"dst_origin", {ROLE_DST_ORIGIN}},
    {"dst_row_pitch", {ROLE_DST_ROW_PITCH}},
    {"dst_slice_pitch", {ROLE_DST_SLICE_PITCH}},
    {"err", {ROLE_STATUS_OUT}},
    {"event", {ROLE_EVENT_OUT}},
    {"events", {ROLE_WAIT_LIST}},
    {"filter_mode", {ROLE_FILTER}},
    {"flags", {ROLE_MEM_FLAGS, ROLE_MAP_FLAGS}},
    {"format", {ROLE_IMAGE_FORMAT}},
    {"global", {ROLE_GLOBAL_SIZE}},
    {"height", {ROLE_HEIGHT}},
    {"host_ptr", {ROLE_HOST_PTR}},
    {"image", {ROLE_MEM, ROLE_SRC_MEM, ROLE_DST_MEM}},
    {"kernel", {ROLE_KERNEL}},
    {"local", {ROLE_LOCAL_SIZE}},
    {"mapped_ptr", {ROLE_MAPPED_PTR}},
    {"mem_objects", {ROLE_MEMS}},
    {"memObjects", {ROLE_MEMS}},
    {"memory", {ROLE_MEM}},
    {"name", {ROLE_NAME, ROLE_INFO_NAME}},
    {"normalized_coords", {ROLE_NORMALIZED}},
    {"notifyFptr", {ROLE_CALLBACK}},
    {"offset", {ROLE_OFFSET, ROLE_SRC_OFFSET, ROLE_DST_OFFSET, ROLE_GLOBAL_OFFSET}},
    {"options", {ROLE_OPTIONS}},
    {"origin", {ROLE_ORIGIN, ROLE_SRC_ORIGIN, ROLE_DST_ORIGIN}},
    {"pfn_notify", {ROLE_CALLBACK}},
    {"program", {ROLE_PROGRAM}},
    {"properties", {ROLE_QUEUE_FLAGS, ROLE_PROPERTIES}},
    {"ptr", {ROLE_SRC_HOST, ROLE_DST_HOST, ROLE_SVM_PTR}},
    {"queue", {ROLE_QUEUE}},
    {"region", {ROLE_REGION}},
    {"row_pitch", {ROLE_ROW_PITCH, ROLE_SRC_ROW_PITCH, ROLE_DST_ROW_PITCH, ROLE_ROW_PITCH_OUT}},
    {"size", {ROLE_SIZE}},
    {"slice_pitch", {ROLE_SLICE_PITCH, ROLE_SRC_SLICE_PITCH, ROLE_DST_SLICE_PITCH, ROLE_SLICE_PITCH_OUT}},
    {"src", {ROLE_SRC_MEM}},
    {"src_offset", {ROLE_SRC_OFFSET}},
    {"src_origin", {ROLE_SRC_ORIGIN}},
    {"src_row_pitch", {ROLE_SRC_ROW_PITCH}},
    {"src_slice_pitch", {ROLE_SRC_SLICE_PITCH}},
    {"status", {ROLE_EXECUTION_STATUS}},
    {"type", {ROLE_DEVICE_TYPE, ROLE_EXECUTION_STATUS}},
    {"user_data", {ROLE_USER_DATA}},
    {"width", {ROLE_WIDTH}},
};

Value unwrap(Machine *m, Value wrapper, HandleKind kind)
{
    wrapper.is_wrapped = true;
    return load(m, wrapper, handle_type(m, kind), NULL);
}

void adopt(Machine *m, Value wrapper, HandleKind kind, Value handle, const IrNode *at)
{
    wrapper.is_wrapped = true;
    store(m, wrapper, handle_type(m, kind), handle, at);
}

Value object_argument(Machine *m, const Invocation *call, uint32_t index)
{
    Value value = passed(call, index);
    if (value.kind != VALUE_HANDLE)
        return as_pointer(value);
    Value copy = temporary(m, argument_type(call, index));
    store(m, copy, argument_type(call, index), value, call->node);
    return copy;
}

uint32_t parameter_named(const Invocation *call, const char *name)
{
    uint32_t index = 0;
    while (index < MIN(call->count, call->callee->param_count) &&
           g_strcmp0(call->callee->vars[index]->name, name) != 0)
        index++;
    return index < call->callee->param_count ? index : call->count;
}

void give(ApiRequest *request, ApiRole role, Value value, const IrNode *node)
{
    int index = api_param_index(request->function, role);
    if (index >= 0)
        request->arguments[index] = (Passed){value, node};
}

static Object *default_object(Machine *m, HandleKind kind)
{
    if (m->handles.defaults[kind])
        return m->handles.defaults[kind];
    Object *object = m->handles.defaults[kind] = model_foreign(m->model, kind, NULL);
    object->is_default = true;
    if (kind == HANDLE_QUEUE)
        object->context = object_pin(default_object(m, HANDLE_CONTEXT));
    return object;
}

ApiRequest binding_request(Machine *m, ApiId id, const Invocation *call)
{
    ApiRequest request = {&api_functions[id], call->node, .through_bindings = true};
    for (int i = 0; request.function->roles[i]; i++) {
        const ApiRoleInfo *role = &api_roles[request.function->roles[i]];
        bool is_optional = role->shape != SHAPE_HANDLE && request.function->roles[i] != ROLE_OTHER;
        request.arguments[i].value = is_optional ? value_of_int(0) : unknown_value();
        if (role->shape != SHAPE_HANDLE || role->handle > HANDLE_QUEUE)
            continue;
        request.arguments[i].value = value_of_object(default_object(m, role->handle));
    }
    return request;
}

void give_handles(Machine *m, ApiRequest *request, ApiRole role, Value source, const IrType *type,
                  const IrNode *node)
{
    type = past_pointer(type);
    if (value_is_null(source))
        return;
    Number count = number_of(1);
    Value list = type->handle ? source : elements_of(m, source, type, &count);
    list.is_wrapped = true;
    give(request, api_roles[role].count, value_of_number(count), NULL);
    // The bindings pass null for an empty vector.
    give(request, role, number_is(count, 0) ? value_of_int(0) : list, node);
}

static void give_argument(Machine *m, ApiRequest *request, ApiRole role, const Invocation *call,
                          uint32_t index)
{
    const IrNode *node = call->arguments[index].node;
    const IrType *type = argument_type(call, index);
    Value value = argument(m, call, index);
    if (node->is_default && node->kind == IR_UNKNOWN)
        return;
    switch (api_roles[role].shape) {
    case SHAPE_HANDLES:
        give_handles(m, request, role, type->kind == TYPE_RECORD ? object_argument(m, call, index) : value,
                     type, node);
        return;
    case SHAPE_SIZES:
        give_range(m, request, role, object_argument(m, call, index), node);
        return;
    case SHAPE_STRING:
        value =
            is_string_class(type) ? text_value(m, text_of_argument(m, call, index), BLOCK_UNKNOWN) : value;
        break;
    case SHAPE_HANDLES_OUT:
        value.is_wrapped = value.kind == VALUE_POINTER;
        break;
    default:
        value = value.kind == VALUE_RECORD ? as_pointer(value) : value;
    }
    give(request, role, value, node);
}

static ApiRole role_of(const ApiRequest *request, const char *name)
{
    size_t row = 0;
    while (row < G_N_ELEMENTS(parameters) &&
           (parameters[row].name[0] != name[0] || strcmp(parameters[row].name, name) != 0))
        row++;
    if (row == G_N_ELEMENTS(parameters))
        return ROLE_NONE;
    for (const uint8_t *role = parameters[row].roles; *role; role++)
        if (api_param_index(request->function, *role) >= 0)
            return *role;
    return ROLE_NONE;
}

void give_by_name(Machine *m, ApiRequest *request, const Invocation *call, uint32_t first)
{
    uint32_t count = MIN(call->count, call->callee->param_count);
    for (uint32_t i = first; i < count; i++) {
        ApiRole role = role_of(request, call->callee->vars[i]->name);
        // The rectangular transfers list their origins and pitches as the C API does.
        if (!role && count + 1 == api_param_count(request->function) &&
            request->function->action == ACTION_TRANSFER)
            role = request->function->roles[i];
        if (role)
            give_argument(m, request, role, call, i);
    }
}
