// Expands info.def.
#include "api/info.h"

#include <CL/cl.h>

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
