// Built-ins of Khronos's extensions, which the compiler here may lack.
#include "harness.h"

static void build(cl_context context, const char *source)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL);
    clReleaseProgram(program);
}

void build_all(cl_context context)
{
    build(context, "kernel void k(global int *a, local int *t) { async_work_group_copy_2D2D(t, 0, a, 0, 4, 8, 8, 8, 8, 0); }");
    build(context, "kernel void k(void) { async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE); }");
    build(context, "kernel void k(global ulong *a) { *a = clock_read_device(); }");
    build(context, "kernel void k(global int *a) { *a = work_group_reduce_mul(*a) + bit_reverse(*a); }");
}
