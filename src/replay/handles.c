// Maps addresses to objects. An address that names no living object is the program's mistake, unless
// something out of the layer's sight may have made an object there.
#include "replay/handles.h"

#include "model/kernel.h"
#include "model/memory.h"

typedef struct {
    uint64_t address;
    Object *object;
    uint64_t due; // the count of calls at which its own had returned
} Unreturned;

Handles handles_begin(Model *model)
{
    Handles handles = {model, .unreturned = g_array_new(FALSE, FALSE, sizeof(Unreturned))};
    for (HandleKind kind = HANDLE_PLATFORM; kind < HANDLE_KIND_COUNT; kind++)
        handles.by_address[kind] = g_hash_table_new(NULL, NULL);
    return handles;
}

void handles_end(Handles *handles)
{
    for (HandleKind kind = HANDLE_PLATFORM; kind < HANDLE_KIND_COUNT; kind++)
        g_hash_table_unref(handles->by_address[kind]);
    g_array_unref(handles->unreturned);
}

static Object *bound(const Handles *handles, HandleKind kind, uint64_t address)
{
    return g_hash_table_lookup(handles->by_address[kind], GSIZE_TO_POINTER(address));
}

static void bind_now(Handles *handles, uint64_t address, Object *object)
{
    Object *earlier = bound(handles, object->kind, address);
    g_hash_table_insert(handles->by_address[object->kind], GSIZE_TO_POINTER(address), object);
    if (earlier)
        model_forget(earlier);
}

void handles_advance(Handles *handles)
{
    for (guint i = handles->unreturned->len; i-- > 0;) {
        Unreturned made = g_array_index(handles->unreturned, Unreturned, i);
        if (made.due > handles->calls)
            continue;
        bind_now(handles, made.address, made.object);
        g_array_remove_index_fast(handles->unreturned, i);
    }
    handles->calls++;
}

static void escape_if_shared(const Handles *handles, Object *object)
{
    if (handles->has_unseen_commands && (object->kind == HANDLE_MEM || object->kind == HANDLE_KERNEL))
        model_escape(handles->model, object);
}

// Until a call returns, other threads may still use and release an earlier object at the address it gives.
void handles_bind(Handles *handles, uint64_t address, Object *object, CallOutcome outcome)
{
    enum { MAX_UNRETURNED = 4096 }; // more than there are threads; keeps a forged trace from taking long
    escape_if_shared(handles, object);
    Unreturned made = {address, object, handles->calls + outcome.returned - 1};
    if (outcome.returned > 1 && handles->unreturned->len < MAX_UNRETURNED)
        g_array_append_val(handles->unreturned, made);
    else
        bind_now(handles, address, object);
}

// A callback may be given an object before its call returns.
static Object *find_unreturned(const Handles *handles, HandleKind kind, uint64_t address)
{
    const Unreturned *first = NULL;
    for (guint i = 0; i < handles->unreturned->len; i++) {
        const Unreturned *made = &g_array_index(handles->unreturned, Unreturned, i);
        if (made->address == address && made->object->kind == kind && (!first || made->due < first->due))
            first = made;
    }
    return first ? first->object : NULL;
}

Object *handles_find(const Handles *handles, HandleKind kind, uint64_t address)
{
    Object *object = bound(handles, kind, address);
    Object *next = !object || object_is_released(object) ? find_unreturned(handles, kind, address) : NULL;
    return next ? next : object;
}

static Object *adopt(Handles *handles, HandleKind kind, uint64_t address)
{
    Object *object = model_foreign(handles->model, kind, NULL);
    bind_now(handles, address, object);
    return object;
}

Object *handles_find_or_adopt(Handles *handles, HandleKind kind, uint64_t address)
{
    Object *object = handles_find(handles, kind, address);
    return object ? object : adopt(handles, kind, address);
}

static Object *find_living(const Handles *handles, uint64_t address)
{
    for (HandleKind kind = HANDLE_PLATFORM; kind < HANDLE_KIND_COUNT; kind++) {
        Object *object = handles_find(handles, kind, address);
        if (object && !object_is_released(object))
            return object;
    }
    return NULL;
}

// An address that lies as far past a buffer's handle as one of its bytes would, had the handle been their
// address. Else the plain integer.
static Value shifted_or_integer(const Handles *handles, uint64_t address)
{
    Value value = value_of_int((int64_t)address);
    uint64_t nearest = UINT64_MAX;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, handles->by_address[HANDLE_MEM]);
    for (void *handle, *found; g_hash_table_iter_next(&iterator, &handle, &found);) {
        Object *buffer = found;
        uint64_t shift = address - GPOINTER_TO_SIZE(handle);
        int64_t size;
        if (!object_is_released(buffer) && number_constant(buffer->memory->size, &size) &&
            shift <= (uint64_t)size && shift < nearest) {
            nearest = shift;
            value = (Value){VALUE_HANDLE, .is_shifted = true, .number = number_of((int64_t)shift),
                            .object = buffer};
        }
    }
    return value;
}

static bool has_succeeded(const TraceCall *call)
{
    return call->outcome.returned && call->outcome.status == 0;
}

Value handles_value(Handles *handles, const TraceCall *call, HandleKind kind, uint64_t address)
{
    if (address == 0)
        return value_of_int(0);
    Object *object = handles_find(handles, kind, address);
    if (object && !object_is_released(object))
        return value_of_object(object);
    if (handles->has_unseen_makers && has_succeeded(call))
        return value_of_object(adopt(handles, kind, address));
    if (object || (object = find_living(handles, address)))
        return value_of_object(object);

    Value value = kind == HANDLE_MEM ? shifted_or_integer(handles, address) : value_of_int((int64_t)address);
    if (!value.is_shifted && has_succeeded(call))
        return value_of_object(adopt(handles, kind, address));
    return handles->has_unseen_makers && !value.is_shifted ? (Value){VALUE_UNKNOWN} : value;
}

Value handles_pointer_value(const Handles *handles, ApiRole role, uint64_t address)
{
    Object *object = address ? bound(handles, HANDLE_MEM, address) : NULL;
    if (!object && role == ROLE_ARG_VALUE && g_hash_table_size(handles->by_address[HANDLE_SAMPLER]))
        object = bound(handles, HANDLE_SAMPLER, address);
    bool is_living = object && object_is_private(object) && object->references > 0;
    return is_living ? value_of_object(object) : value_of_int((int64_t)address);
}

static ParamKind param_kind(const Handles *handles, const TraceCall *call)
{
    const Object *kernel = handles_find(handles, HANDLE_KERNEL, trace_value(call, ROLE_KERNEL));
    const Signature *signature = kernel ? kernel->kernel->signature : NULL;
    uint64_t index = trace_value(call, ROLE_ARG_INDEX);
    return signature && index < signature->param_count ? signature->params[index].kind : PARAM_UNKNOWN;
}

// Only the parameter says whether a word is meant as a handle, so without one it counts as a number.
Value handles_arg_value(Handles *handles, const TraceCall *call, uint64_t word)
{
    if (word == 0 || trace_value(call, ROLE_ARG_SIZE) != handles->pointer_size)
        return value_of_int((int64_t)word);
    Object *memory = handles_find(handles, HANDLE_MEM, word);
    Object *living = memory && !object_is_released(memory) ? memory : find_living(handles, word);
    if (living)
        return value_of_object(living);

    ParamKind param = param_kind(handles, call);
    bool wants_memory = param == PARAM_BUFFER || param == PARAM_IMAGE;
    if (param == PARAM_SAMPLER)
        return handles_value(handles, call, HANDLE_SAMPLER, word);
    if (wants_memory && handles->has_unseen_makers)
        return handles_value(handles, call, HANDLE_MEM, word);
    if (wants_memory || (param == PARAM_UNKNOWN && !has_succeeded(call)))
        return memory ? value_of_object(memory) : shifted_or_integer(handles, word);
    return value_of_int((int64_t)word);
}

void handles_note_extension(Handles *handles, const char *name)
{
    bool commands = api_name_uses_buffers(name);
    handles->has_unseen_makers |= commands || api_name_makes_objects(name);
    if (!commands || handles->has_unseen_commands)
        return;
    handles->has_unseen_commands = true;
    for (const GList *link = model_objects(handles->model); link; link = link->next)
        escape_if_shared(handles, link->data);
}
