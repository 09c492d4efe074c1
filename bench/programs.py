"""Writes OpenCL programs of any size for the benchmarks. Each file has one mistake that --fix can mend."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Shape:
    files: int = 20
    functions: int = 4  # in each file
    kernels: int = 1  # in each file's program
    depth: int = 2  # of the calls above each function
    branches: int = 0  # in each file's entry point, each around a call
    switches: int = 0  # in each file, each an #ifdef around a call
    entry_points: int = 0  # of a library in C, which keeps its handles in a struct between calls
    cxx: bool = False


KERNEL = """
__kernel void scale_{file}_{kernel}(__global float *data, float factor, int count)
{{
    int i = get_global_id(0);
    if (i < count)
        data[i] *= factor;
}}
"""

C_HEADER = """#pragma once
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(status) do { if ((status) != CL_SUCCESS) exit(1); } while (0)

typedef struct {
    cl_context context;
    cl_command_queue queue;
} Gpu;

static inline cl_program build(Gpu *gpu, const char *path)
{
    char *text = calloc(1, 1 << 20);
    FILE *file = fopen(path, "r");
    size_t length = fread(text, 1, (1 << 20) - 1, file);
    fclose(file);
    cl_int status;
    cl_program program = clCreateProgramWithSource(gpu->context, 1, (const char **)&text, &length, &status);
    CHECK(status);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    free(text);
    return program;
}
"""

C_FUNCTION = """
static void step_{function}_0(Gpu *gpu, cl_program program, float *data, int count)
{{
    cl_int status;
    float factor = {function}.5f;
    size_t size = count * sizeof *data, global = count;
    cl_kernel kernel = clCreateKernel(program, "scale_{file}_{kernel}", &status);
    CHECK(status);
    cl_mem buffer = clCreateBuffer(gpu->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, data, &status);
    CHECK(status);
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof factor, &factor));
    CHECK(clSetKernelArg(kernel, 2, sizeof({measured}), &count));
    CHECK(clEnqueueNDRangeKernel(gpu->queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
}}
"""

CXX_HEADER = """#pragma once
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

struct Gpu {
    cl::Context context;
    cl::CommandQueue queue;
};

inline cl::Program build(Gpu *gpu, const char *path)
{
    std::ifstream file(path);
    std::string text((std::istreambuf_iterator<char>(file)), std::istreambuf_iterator<char>());
    return cl::Program(gpu->context, text, true);
}
"""

CXX_FUNCTION = """
static void step_{function}_0(Gpu *gpu, cl::Program &program, float *data, int count)
{{
    size_t size = count * sizeof *data;
    cl::Kernel kernel(program, "scale_{file}_{kernel}");
    cl::Buffer buffer(gpu->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, data);
    kernel.setArg(0, buffer);
    kernel.setArg(1, {function}.5f);
    kernel.setArg(2, sizeof({measured}), &count);
    gpu->queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(count));
    gpu->queue.enqueueReadBuffer(buffer, CL_TRUE, 0, size, data);
}}
"""

CALLER = """
static void step_{function}_{level}(Gpu *gpu, {program}program, float *data, int count)
{{
    if (count > {level})
        step_{function}_{below}(gpu, program, data, count);
}}
"""

# Without a host, a kernel is checked at sizes of our choosing.
LONE_KERNEL = """
__kernel void sum_{kernel}(__global const float *data, __global float *sums)
{{
    __local float partial[64];
    int i = get_local_id(0);
    partial[i] = data[get_global_id(0)] * {kernel};
    for (int step = 32; step > 0; step /= 2) {{
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < step)
            partial[i] += partial[i + step];
    }}
    if (i == 0)
        sums[get_group_id(0)] = partial[0];
}}
"""

LIBRARY = """#include "gpu.h"

typedef struct {
    Gpu gpu;
    cl_kernel kernel;
    cl_mem buffer;
} Library;

Library *library_new(Gpu *gpu)
{
    Library *library = calloc(1, sizeof *library);
    cl_program program = build(gpu, "kernels/part_0.cl");
    library->gpu = *gpu;
    library->kernel = clCreateKernel(program, "scale_0_0", NULL);
    library->buffer = clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
    clReleaseProgram(program);
    return library;
}

void library_free(Library *library)
{
    clReleaseMemObject(library->buffer);
    clReleaseKernel(library->kernel);
    free(library);
}
"""

ENTRY_POINT = """
void library_scale_{number}(Library *library, float *data, int count)
{{
    float factor = {number}.5f;
    size_t global = 1024;
    if (count > {number})
        CHECK(clEnqueueWriteBuffer(library->gpu.queue, library->buffer, CL_TRUE, 0, 4096, data, 0, NULL, NULL));
    CHECK(clSetKernelArg(library->kernel, 0, sizeof(cl_mem), &library->buffer));
    CHECK(clSetKernelArg(library->kernel, 1, sizeof factor, &factor));
    CHECK(clSetKernelArg(library->kernel, 2, sizeof count, &count));
    CHECK(clEnqueueNDRangeKernel(library->gpu.queue, library->kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
}}
"""


def host_source(shape: Shape, file: int) -> str:
    template = CXX_FUNCTION if shape.cxx else C_FUNCTION
    parameter = "cl::Program &" if shape.cxx else "cl_program "
    parts = ['#include "gpu.h"\n']
    for function in range(shape.functions):
        parts.append(template.format(file=file, function=function, kernel=function % shape.kernels,
                                     measured="count" if function else "&count"))
        parts += [CALLER.format(function=function, level=level, below=level - 1, program=parameter)
                  for level in range(1, shape.depth + 1)]
    parts.append(f"\nvoid run_{file}(Gpu *gpu, float *data, int count)\n{{\n"
                 f'    {parameter.rstrip(" &")} program = build(gpu, "kernels/part_{file}.cl");\n')
    parts += [f"    step_{function}_{shape.depth}(gpu, program, data, count);\n"
              for function in range(shape.functions)]
    finish = "gpu->queue.finish();" if shape.cxx else "clFinish(gpu->queue);"
    parts += [f"    if (getenv(\"WAIT_{branch}\"))\n        {finish}\n" for branch in range(shape.branches)]
    parts += [f"#ifdef WAIT_{switch}\n    {finish}\n#endif\n" for switch in range(shape.switches)]
    parts.append("}\n" if shape.cxx else "    clReleaseProgram(program);\n}\n")
    return "".join(parts)


def write_project(root: Path, shape: Shape) -> Path:
    for folder in ("include", "src", "kernels"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / "Makefile").touch()
    (root / "include" / "gpu.h").write_text(CXX_HEADER if shape.cxx else C_HEADER)
    for file in range(shape.files):
        (root / "src" / f"part_{file}.{'cpp' if shape.cxx else 'c'}").write_text(host_source(shape, file))
        (root / "kernels" / f"part_{file}.cl").write_text(
            "".join(KERNEL.format(file=file, kernel=kernel) for kernel in range(shape.kernels)))
    if shape.entry_points:
        (root / "src" / "library.c").write_text(
            LIBRARY + "".join(ENTRY_POINT.format(number=number) for number in range(shape.entry_points)))
    return root


def write_lone_kernels(path: Path, count: int) -> Path:
    path.write_text("".join(LONE_KERNEL.format(kernel=kernel) for kernel in range(count)))
    return path
