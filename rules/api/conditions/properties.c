// Conditions on lists of properties and on flags. A key or a bit that we do not know may be a vendor's.
#include "api/info.h"
#include "rules/api/conditions/checks.h"

#include <CL/cl.h>

// 0 at the list's end, and where the key is unknown.
static int64_t key_at(const Question *q, uint32_t index)
{
    return (int64_t)value_bits(argument_item(call_argument(q->call, ROLE_PROPERTIES), index));
}

// Where the key first stands, or else where the known part of the list ends.
static uint32_t place_of(const Question *q, int64_t key)
{
    uint32_t index = 0;
    while (key_at(q, index) && key_at(q, index) != key)
        index += 2;
    return index;
}

static Number property(const Question *q, int64_t key)
{
    uint32_t index = place_of(q, key);
    return key_at(q, index) ? given_item(q, ROLE_PROPERTIES, index + 1) : number_unknown();
}

// Most core keys are also the names of queries. A vendor's may take a list, so what follows it is not read.
static bool has_one_value(int64_t key)
{
    return info_find(key) || key == CL_CONTEXT_PLATFORM || key == CL_CONTEXT_INTEROP_USER_SYNC;
}

// With a vendor's property the devices may come from elsewhere, as on macOS they come from OpenGL.
const char *no_devices(const Question *q)
{
    uint32_t end = 0;
    while (has_one_value(key_at(q, end)))
        end += 2;
    const Argument *properties = call_argument(q->call, ROLE_PROPERTIES);
    if (properties && !value_is_null(properties->value) && !value_is_null(argument_item(properties, end)))
        return NULL;
    return q->role == ROLE_DEVICES ? null_argument(q) : zero_argument(q);
}

const char *repeated_property(const Question *q)
{
    for (uint32_t i = 0; has_one_value(key_at(q, i)); i += 2)
        if (place_of(q, key_at(q, i)) < i)
            return SAY("entries %u and %u of its properties are the same key", place_of(q, key_at(q, i)), i);
    return NULL;
}

static bool is_key_of(ApiResult object, int64_t key)
{
    switch (object) {
    case RESULT_CONTEXT:
        return key == CL_CONTEXT_PLATFORM || key == CL_CONTEXT_INTEROP_USER_SYNC;
    case RESULT_QUEUE:
        return key == CL_QUEUE_PROPERTIES || key == CL_QUEUE_SIZE;
    case RESULT_SAMPLER:
        return key >= CL_SAMPLER_NORMALIZED_COORDS && key <= CL_SAMPLER_LOD_MAX;
    default:
        return false;
    }
}

const char *foreign_property(const Question *q)
{
    for (uint32_t i = 0; has_one_value(key_at(q, i)); i += 2) {
        int64_t key = key_at(q, i);
        if (!is_key_of(q->call->function->result, key))
            return SAY("entry %u of its properties is %s", i,
                       info_find(key) ? info_find(key)->name : "a key for contexts");
    }
    return NULL;
}

const char *bad_queue_flags(const Question *q)
{
    bool has_list = call_argument(q->call, ROLE_PROPERTIES);
    int64_t flags;
    if (!number_constant(has_list ? property(q, CL_QUEUE_PROPERTIES) : given_number(q, ROLE_QUEUE_FLAGS),
                         &flags))
        return NULL;
    if (flags & CL_QUEUE_ON_DEVICE && !has_list)
        return "only clCreateCommandQueueWithProperties takes CL_QUEUE_ON_DEVICE";
    if (flags & CL_QUEUE_ON_DEVICE)
        return flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
                   ? NULL
                   : "CL_QUEUE_ON_DEVICE needs CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE";
    if (flags & CL_QUEUE_ON_DEVICE_DEFAULT)
        return "CL_QUEUE_ON_DEVICE_DEFAULT needs CL_QUEUE_ON_DEVICE";
    return key_at(q, place_of(q, CL_QUEUE_SIZE)) ? "CL_QUEUE_SIZE needs CL_QUEUE_ON_DEVICE" : NULL;
}

const char *bad_sampler_property(const Question *q)
{
    static const int64_t modes[][3] = {
        {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, CL_TRUE},
        {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_NONE, CL_ADDRESS_MIRRORED_REPEAT},
        {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST, CL_FILTER_LINEAR},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        if (is_other_name(q, property(q, modes[i][0]), modes[i][1], modes[i][2]))
            return SAY("%s has a value of another kind", info_find(modes[i][0])->name);
    return NULL;
}

const char *bad_partition(const Question *q)
{
    if (number_is(given_item(q, q->role, 0), 0))
        return "its list of properties is empty";
    if (key_at(q, 0) == CL_DEVICE_PARTITION_EQUALLY && number_is(given_item(q, q->role, 1), 0))
        return "each part is to have 0 compute units";
    return null_argument(q);
}

const char *pipe_has_properties(const Question *q)
{
    return number_is(given_item(q, q->role, 0), 0) ? "it has an empty list, where NULL is due" : NULL;
}

const char *svm_flags_elsewhere(const Question *q)
{
    return value_bits(given(q, q->role)) & (CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)
               ? "only clSVMAlloc takes CL_MEM_SVM_* flags"
               : NULL;
}

const char *host_pointer_flags(const Question *q)
{
    return value_bits(given(q, q->role)) &
                   (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)
               ? "it takes no CL_MEM_*_HOST_PTR flag"
               : NULL;
}

const char *atomics_without_fine_grain(const Question *q)
{
    uint64_t flags = value_bits(given(q, q->role));
    return flags & CL_MEM_SVM_ATOMICS && !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)
               ? "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER"
               : NULL;
}

const char *bad_alignment(const Question *q)
{
    uint64_t alignment = value_bits(given(q, q->role));
    return alignment & (alignment - 1) ? SAY("the alignment, %" PRIu64 ", is no power of two", alignment)
                                       : NULL;
}
