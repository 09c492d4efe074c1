// A scanner fills whichever arguments the text calls for, so none of them is sure to stay 0.
#include "probe.h"

#include <stdarg.h>

static void scan(const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    for (; *text; text++)
        if (*text != ',')
            *va_arg(arguments, int *) = *text - '0';
    va_end(arguments);
}

cl_mem make_image(cl_context context, const char *description)
{
    int format = 0, planes = 0, depth = 0, width = 0, height = 0, stride = 0;
    scan(description, &format, &planes, &depth, &width, &height, &stride);
    return clCreateBuffer(context, CL_MEM_READ_WRITE, (size_t)height * stride, NULL, NULL);
}
