// A path guesses a case that no caller gives. The other cases show that up, however many other forks come first.
#include "harness.h"

enum Shape { PLANE, LINE };

// Each way but the first is a dead end, and worth a path to see.
static int supports(cl_command_queue queue, int mode)
{
    int supported = 0;
    switch (mode) {
    case 0: supported = clFinish(queue) == CL_SUCCESS; break;
    case 1: clFlush(queue); break;
    case 2: clFlush(queue); break;
    case 3: clFlush(queue); break;
    case 4: clFlush(queue); break;
    case 5: clFlush(queue); break;
    case 6: clFlush(queue); break;
    case 7: clFlush(queue); break;
    case 8: clFlush(queue); break;
    case 9: clFlush(queue); break;
    case 10: clFlush(queue); break;
    }
    return supported;
}

static void make(cl_context context, cl_command_queue queue, enum Shape shape, size_t width, size_t height)
{
    size_t size = 0;
    switch (shape) {
    case PLANE:
        check(clFinish(queue));
        size = width * height;
        break;
    case LINE:
        size = width;
        break;
    }
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL));
}

void make_lines(cl_context context, cl_command_queue queue, const int *options, enum Shape shape)
{
    make(context, queue, options[2], 16, 16);
    if (!supports(queue, options[0]) || !supports(queue, options[1]))
        return;
    make(context, queue, shape, 16, 0);
}
