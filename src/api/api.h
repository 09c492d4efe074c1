// The OpenCL API as tables. Code asks for a call's arguments by role, so that one piece of logic
// serves every function that has the role. The rows are in functions.def, extensions.def and roles.def.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { API_MAX_PARAMS = 14 };

typedef enum {
    HANDLE_NONE,
    HANDLE_PLATFORM,
    HANDLE_DEVICE,
    HANDLE_CONTEXT,
    HANDLE_QUEUE,
    HANDLE_MEM,
    HANDLE_PROGRAM,
    HANDLE_KERNEL,
    HANDLE_EVENT,
    HANDLE_SAMPLER,
    HANDLE_KIND_COUNT
} HandleKind;

// What an argument is, or what lies behind it: its items.
typedef enum {
    SHAPE_SCALAR,
    SHAPE_HANDLE,
    SHAPE_HOST,          // a pointer to data that is never looked at
    SHAPE_HANDLES,       // an array of handles
    SHAPE_SIZES,         // an array of size_t or of pointers
    SHAPE_TRIPLE,        // size_t[3]
    SHAPE_PROPERTIES,    // keys and values, with the closing zero if there is one
    SHAPE_BUFFER_REGION, // origin, size
    SHAPE_IMAGE_FORMAT,  // channel order, channel type
    SHAPE_IMAGE_DESC,    // see ImageDescItem
    SHAPE_ARG_VALUE,     // one item: the handle or integer that a kernel argument points to
    SHAPE_STRING,
    SHAPE_STRINGS,
    SHAPE_HANDLES_OUT, // one handle where the role has no count
    SHAPE_UINT_OUT,
    SHAPE_SIZE_OUT,
    SHAPE_BYTES_OUT,
} ApiShape;

typedef enum {
    DESC_TYPE,
    DESC_WIDTH,
    DESC_HEIGHT,
    DESC_DEPTH,
    DESC_ARRAY_SIZE,
    DESC_ROW_PITCH,
    DESC_SLICE_PITCH,
    DESC_BUFFER,
    DESC_ITEM_COUNT
} ImageDescItem;

typedef enum {
    ROLE_NONE,
#define ROLE(name, shape, handle, count) ROLE_##name,
#include "api/roles.def"
#undef ROLE
    ROLE_LIMIT
} ApiRole;

typedef struct {
    ApiShape shape;
    HandleKind handle;
    ApiRole count;
} ApiRoleInfo;

typedef enum {
    ACTION_OTHER,
    ACTION_LIST,
    ACTION_QUERY,
    ACTION_CREATE,
    ACTION_RETAIN,
    ACTION_RELEASE,
    ACTION_BUILD,
    ACTION_SET_ARG,
    ACTION_WAIT,
    // The rest enqueue a command.
    ACTION_COMMAND,
    ACTION_TRANSFER,
    ACTION_MAP,
    ACTION_UNMAP,
    ACTION_LAUNCH,
} ApiAction;

typedef enum {
    RESULT_CONTEXT = HANDLE_CONTEXT,
    RESULT_QUEUE = HANDLE_QUEUE,
    RESULT_MEM = HANDLE_MEM,
    RESULT_PROGRAM = HANDLE_PROGRAM,
    RESULT_KERNEL = HANDLE_KERNEL,
    RESULT_EVENT = HANDLE_EVENT,
    RESULT_SAMPLER = HANDLE_SAMPLER,
    RESULT_STATUS,
    RESULT_POINTER,
    RESULT_VOID,
} ApiResult;

typedef enum {
#define FUNCTION(name, ...) API_##name,
#include "api/functions.def"
#undef FUNCTION
#define EXTENSION(name, ...) API_##name,
#include "api/extensions.def"
#undef EXTENSION
    API_FUNCTION_COUNT,
    API_CORE_COUNT = API_clUnknownExtension,
} ApiId;

typedef struct {
    ApiId id; // of its row, or of the function that an extension acts as
    const char *name;
    unsigned version; // 120 for OpenCL 1.2
    ApiAction action;
    ApiResult result;
    uint8_t roles[API_MAX_PARAMS + 1]; // of ApiRole, up to ROLE_NONE
} ApiFunction;

typedef struct {
    const char *type;                    // "cl_mem"
    const char *noun;                    // "buffer"
    const ApiFunction *retain, *release; // NULL for a platform
} HandleInfo;

extern const ApiFunction api_functions[API_FUNCTION_COUNT];
extern const ApiRoleInfo api_roles[ROLE_LIMIT];
extern const HandleInfo api_handles[HANDLE_KIND_COUNT];

// NULL where the name is not a core function's.
const ApiFunction *api_find(const char *name);
const ApiFunction *api_find_extension(const char *name);
// What the name of a function with no row tells of it.
bool api_name_makes_objects(const char *name);
bool api_name_uses_buffers(const char *name);
unsigned api_param_count(const ApiFunction *function);
// -1 where the function has no such parameter.
int api_param_index(const ApiFunction *function, ApiRole role);
// The kind of handle that points to the struct with this tag, such as "_cl_mem".
HandleKind api_handle_of_tag(const char *tag);

static inline ApiId api_row(const ApiFunction *function)
{
    return function - api_functions;
}

static inline HandleKind api_result_handle(const ApiFunction *function)
{
    return function->result < RESULT_STATUS ? (HandleKind)function->result : HANDLE_NONE;
}

// Those of contexts, devices and pipes are as wide as a pointer.
static inline bool api_has_wide_properties(const ApiFunction *function)
{
    return function->result != RESULT_CONTEXT && function->id != API_clCreateSubDevices &&
           function->id != API_clCreatePipe;
}

static inline bool api_enqueues(const ApiFunction *function)
{
    return function->action >= ACTION_COMMAND;
}
