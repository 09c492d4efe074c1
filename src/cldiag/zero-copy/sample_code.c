// The C that cldiag prints for a strategy. It expects `context`, `queue` and `size`, and <stdlib.h>.
#include "cldiag/zero-copy/answer.h"

#define CHECK "if (status != CL_SUCCESS) abort();\n"

#define CREATE(name, flags, size, host) \
    "cl_mem " name " = clCreateBuffer(context, " flags ", " size ", " host ", &status);\n" CHECK

#define MAP(target, buffer, flags)                                    \
    target " = clEnqueueMapBuffer(queue, " buffer ", CL_TRUE, " flags \
           ", 0, size, 0, NULL, NULL, &status);\n" CHECK

#define UNMAP(buffer) "clEnqueueUnmapMemObject(queue, " buffer ", data, 0, NULL, NULL);\n"

#define FILL "/* fill data */\n"
#define LAUNCH "/* run kernels on buffer */\n"
#define LAUNCH_SVM "/* run kernels on data, with clSetKernelArgSVMPointer */\n"
#define USE "/* read data */\n"

#define BY_MAP                                  \
    MAP("void *data", "buffer", "CL_MAP_WRITE") \
    FILL UNMAP("buffer") LAUNCH MAP("data", "buffer", "CL_MAP_READ") USE UNMAP("buffer")

#define WRITE "status = clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, size, data, 0, NULL, NULL);\n" CHECK
#define READ "status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL);\n" CHECK
#define BY_TRANSFER FILL WRITE LAUNCH READ USE

// clang-format off
static const char *const samples[STRATEGY_COUNT] = {
    [STRATEGY_ALLOC_HOST_PTR] =
        "cl_int status;\n"
        CREATE("buffer", "CL_MEM_ALLOC_HOST_PTR", "size", "NULL")
        BY_MAP,
    [STRATEGY_USE_HOST_PTR] =
        "cl_int status;\n"
        "size_t padded = (size + PAGE - 1) / PAGE * PAGE;\n"
        "void *host = aligned_alloc(PAGE, padded); /* free it after the buffer */\n"
        CREATE("buffer", "CL_MEM_USE_HOST_PTR", "padded", "host")
        BY_MAP,
    [STRATEGY_SVM_FINE] =
        "void *data = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);\n"
        "if (!data) abort();\n"
        FILL
        LAUNCH_SVM
        "clFinish(queue);\n"
        USE,
    [STRATEGY_SVM_COARSE] =
        "void *data = clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);\n"
        "cl_int status = clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, data, size, 0, NULL, NULL);\n" CHECK
        FILL
        "clEnqueueSVMUnmap(queue, data, 0, NULL, NULL);\n"
        LAUNCH_SVM
        "status = clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, data, size, 0, NULL, NULL);\n" CHECK
        USE
        "clEnqueueSVMUnmap(queue, data, 0, NULL, NULL);\n",
    [STRATEGY_READ_WRITE] =
        "cl_int status;\n"
        CREATE("buffer", "CL_MEM_READ_WRITE", "size", "NULL")
        "void *data = malloc(size);\n"
        "if (!data) abort();\n"
        BY_TRANSFER,
    [STRATEGY_PINNED] =
        "cl_int status;\n"
        CREATE("buffer", "CL_MEM_READ_WRITE", "size", "NULL")
        CREATE("pinned", "CL_MEM_ALLOC_HOST_PTR", "size", "NULL")
        MAP("void *data", "pinned", "CL_MAP_READ | CL_MAP_WRITE")
        BY_TRANSFER
        UNMAP("pinned"),
};
// clang-format on

char *sample_code(const Strategy *strategy)
{
    const char *text = samples[strategy - strategies];
    if (!text)
        return NULL;
    g_autofree char *page = g_strdup_printf("%zu", page_size());
    GString *code = g_string_new(text);
    g_string_replace(code, "PAGE", page, 0);
    return g_string_free(code, false);
}
