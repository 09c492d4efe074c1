// Expands the tables, and looks rows up.
#include "api/api.h"

#include <string.h>

const ApiFunction api_functions[API_FUNCTION_COUNT] = {
#define FUNCTION(name, version, action, result, ...) \
    {API_##name, #name, version, ACTION_##action, RESULT_##result, {__VA_ARGS__}},
#include "api/functions.def"
#undef FUNCTION
#define EXTENSION(name, like, action, result, ...) \
    {API_##like, #name, 100, ACTION_##action, RESULT_##result, {__VA_ARGS__}},
#include "api/extensions.def"
#undef EXTENSION
};

const ApiRoleInfo api_roles[ROLE_LIMIT] = {
#define ROLE(name, shape, handle, count) [ROLE_##name] = {SHAPE_##shape, HANDLE_##handle, ROLE_##count},
#include "api/roles.def"
#undef ROLE
};

#define COUNTED(Name) &api_functions[API_clRetain##Name], &api_functions[API_clRelease##Name]

const HandleInfo api_handles[HANDLE_KIND_COUNT] = {
    [HANDLE_PLATFORM] = {"cl_platform_id", "platform"},
    [HANDLE_DEVICE] = {"cl_device_id", "device", COUNTED(Device)},
    [HANDLE_CONTEXT] = {"cl_context", "context", COUNTED(Context)},
    [HANDLE_QUEUE] = {"cl_command_queue", "queue", COUNTED(CommandQueue)},
    [HANDLE_MEM] = {"cl_mem", "buffer", COUNTED(MemObject)},
    [HANDLE_PROGRAM] = {"cl_program", "program", COUNTED(Program)},
    [HANDLE_KERNEL] = {"cl_kernel", "kernel", COUNTED(Kernel)},
    [HANDLE_EVENT] = {"cl_event", "event", COUNTED(Event)},
    [HANDLE_SAMPLER] = {"cl_sampler", "sampler", COUNTED(Sampler)},
};

static bool begins_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static const ApiFunction *find_among(ApiId first, ApiId end, const char *name)
{
    if (!begins_with(name, "cl"))
        return NULL;
    for (ApiId id = first; id < end; id++)
        if (strcmp(api_functions[id].name, name) == 0)
            return &api_functions[id];
    return NULL;
}

const ApiFunction *api_find(const char *name)
{
    return find_among(0, API_CORE_COUNT, name);
}

const ApiFunction *api_find_extension(const char *name)
{
    return find_among(API_CORE_COUNT, API_FUNCTION_COUNT, name);
}

bool api_name_makes_objects(const char *name)
{
    return begins_with(name, "clCreate") || begins_with(name, "clImport");
}

bool api_name_uses_buffers(const char *name)
{
    return begins_with(name, "clEnqueue") || begins_with(name, "clCommand") ||
           begins_with(name, "clSetKernelArg") || begins_with(name, "clUpdateMutableCommands");
}

unsigned api_param_count(const ApiFunction *function)
{
    return strlen((const char *)function->roles);
}

int api_param_index(const ApiFunction *function, ApiRole role)
{
    for (int index = 0; function->roles[index]; index++)
        if (function->roles[index] == role)
            return index;
    return -1;
}

HandleKind api_handle_of_tag(const char *tag)
{
    for (HandleKind kind = HANDLE_PLATFORM; tag[0] == '_' && kind < HANDLE_KIND_COUNT; kind++)
        if (strcmp(tag + 1, api_handles[kind].type) == 0)
            return kind;
    return HANDLE_NONE;
}
