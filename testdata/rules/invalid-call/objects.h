// Objects for the calls of this folder's programs to get wrong.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include "harness.h"

static const size_t zero[3] = {0, 0, 0}, square[3] = {4, 4, 1}, cube[3] = {4, 4, 4};
static const cl_image_format rgba = {CL_RGBA, CL_UNORM_INT8};
static char host[1 << 14] __attribute__((aligned(4096)));

#define NO_EVENTS 0, NULL, NULL

static inline cl_mem bytes(const Gpu *gpu, size_t size)
{
    return clCreateBuffer(gpu->context, CL_MEM_COPY_HOST_PTR, size, host, NULL);
}

static inline cl_mem image(const Gpu *gpu, cl_mem_object_type type, const cl_image_format *format)
{
    cl_image_desc desc = {type, 8, 8, 8};
    return clCreateImage(gpu->context, 0, format, &desc, NULL, NULL);
}

static inline cl_program unbuilt(const Gpu *gpu)
{
    const char *source = "kernel void one(int n) {} kernel void two() {}";
    return clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
}

static inline cl_program built(const Gpu *gpu)
{
    cl_program program = unbuilt(gpu);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    return program;
}

static inline void CL_CALLBACK on_event(cl_event event, cl_int status, void *data) {}
static inline void CL_CALLBACK native(void *arguments) {}
