// Its kernel is named as it runs, so the first program's kernel says nothing of it.
#include "harness.h"

cl_program program_from_file(const char *path);

int main(int argc, char **argv)
{
    cl_kernel kernel = clCreateKernel(program_from_file(argv[argc - 1]), "copy", NULL);
    check(clSetKernelArg(kernel, 0, sizeof(short), &(short){1}));
    clReleaseKernel(kernel);
}
