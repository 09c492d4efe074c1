// `data` holds host memory or a handle, as `place` says. No order of calls gives the handle to free().
#include "probe.h"

enum { ON_HOST, ON_DEVICE };

typedef struct {
    int place;
    void *data;
    cl_mem buffer;
} Array;

Array *array_create(cl_context context, int place, size_t size)
{
    Array *array = calloc(1, sizeof *array);
    array->place = place;
    if (place == ON_HOST) {
        array->data = malloc(size);
    } else {
        array->buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
        array->data = array->buffer;
    }
    return array;
}

void array_clear(Array *array, cl_command_queue queue, size_t size)
{
    if (array->place == ON_DEVICE)
        check(clEnqueueFillBuffer(queue, array->buffer, "", 1, 0, size, 0, NULL, NULL));
}

void array_alias(Array *array, const Array *other)
{
    array->place = other->place;
    array->data = other->data;
    array->buffer = other->buffer;
}

void array_free(Array *array)
{
    if (array->place == ON_DEVICE)
        clReleaseMemObject(array->buffer);
    if (array->place == ON_HOST)
        free(array->data);
    free(array);
}
