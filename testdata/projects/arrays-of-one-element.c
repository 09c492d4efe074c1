// The loop cannot make a second pass, in which one array would run into the next.
#include "probe.h"

typedef struct {
    cl_program programs[1];
    cl_kernel kernels[1];
} Built;

void rebuild(cl_context context, unsigned platforms)
{
    Built built = {0};
    built.kernels[0] = make_kernel(context, TAKES_INT, NULL);
    for (unsigned i = 0; i < platforms; i++)
        if (built.programs[i])
            clReleaseProgram(built.programs[i]);
    clReleaseKernel(built.kernels[0]);
}
