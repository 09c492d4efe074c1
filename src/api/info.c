// Expands info.def.
#include "api/info.h"

#include <CL/cl.h>
#include <glib.h>

// A switch is the index, and the compiler proves that no value has two rows.
const InfoQuery *info_find(int64_t value)
{
    switch (value) {
#define INFO(function, query, type, class, length)                                         \
    case query: {                                                                          \
        static const InfoQuery row = {API_##function, query,        #query,         #type, \
                                      sizeof(type),   INFO_##class, LENGTH_##length};      \
        return &row;                                                                       \
    }
#include "api/info.def"
#undef INFO
    default:
        return NULL;
    }
}

size_t info_size(const InfoQuery *query, size_t pointer_size)
{
    static const char *const words[] = {"size_t", "cl_context_properties", "cl_device_partition_property",
                                        "cl_pipe_properties", NULL};
    bool is_word = info_handle(query) || query->class == INFO_POINTER || g_strv_contains(words, query->type);
    return is_word ? pointer_size : query->size;
}
