// Options that look like mistakes.
#include "kernels.h"

void builds(const Gpu *gpu)
{
    clReleaseProgram(build(gpu, "kernel void idle(void) {}", "-DFOLDER=my-cl-kernels"));
    clReleaseProgram(build(gpu, "kernel void idle(void) {}", "-cl-std=c++"));
    clReleaseProgram(build(gpu, "kernel void idle(void) {}", "-w filters.obj"));
    clReleaseProgram(build(gpu, "kernel void idle(void) { sharpen(); }", "filters.obj"));
}
