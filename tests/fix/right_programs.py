"""Writes programs that run rightly in each configuration, and yet tempt a fix.

A program is a few samples. In a sample, a line that begins with "?" is optional: it is written plainly, under an #if,
in a macro that one configuration leaves empty, under a test at run time, or not at all. {a|b} is a choice of text.
"""

import re

CONFIGURATIONS = [[], ["-DALT"]]

HEADER = r"""#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { N = 2048 };
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static void set_up(void)
{
    const char *source =
        "kernel void fill(global int *v) { v[get_global_id(0)] = 7; }"
        "kernel void lanes(global int *v) { v[get_global_id(0)] = get_local_size(0); }"
        "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void wide(global int *v) { v[get_global_id(0)] = 3; }"
        "kernel void steps(global int *v) { int i = get_global_id(0); v[i] = 0;"
        "    for (int j = 0; j < i % 5; j++) { v[i] += j; barrier(CLK_GLOBAL_MEM_FENCE); } }"
        "kernel void put(global int *v, int n) { v[get_global_id(0)] = n; }"
        "kernel void put_long(global int *v, ulong n) { v[get_global_id(0)] = n != 0; }";
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
}
static cl_mem new_buffer(void)
{
    static int zeros[N];
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
}
static void show(cl_kernel kernel, cl_mem buffer, const size_t *local)
{
    size_t global = N;
    int out[N];
    if (kernel)
        printf("launch %d\n", clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local, 0, NULL, NULL));
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL);
    printf("%d\n", out[N - 4]);
}
static void soil_stack(void)
{
    volatile char bytes[512];
    for (int i = 0; i < 512; i++)
        bytes[i] = 0x41;
}
"""

# Each is the body of a function that returns an int, after any helper of its own. @ is the sample's number.
SAMPLES = {
    "event": """
cl_mem buffer = new_buffer();
for (int i = 0; i < 2; i++) {
    cl_event done{| = NULL};
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof i, &i, 0, NULL, &done);
?   printf("wait %d\\n", clWaitForEvents(1, &done));
?   clReleaseEvent(done);
}
clReleaseMemObject(buffer);""",
    "marker": """
for (int i = 0; i < 2; i++) {
    cl_event mark;
    printf("marker %d\\n", clEnqueueMarker(queue, &mark));
}""",
    "local size": """
cl_kernel kernel = clCreateKernel(program, "{fill|steps|lanes}", NULL);
cl_mem buffer = new_buffer();
size_t global = N, local = 1;
clSetKernelArg(kernel, 0, {sizeof buffer|sizeof(&buffer)|sizeof(cl_mem *)}, &buffer);
clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
show(NULL, buffer, NULL);
clReleaseKernel(kernel);
? clReleaseMemObject(buffer);""",
    "shared launch": """
static void launch@(cl_kernel kernel, size_t local)
{
    size_t global = N;
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL))
        abort();
}
---
cl_kernel fill = clCreateKernel(program, "fill", NULL), other = clCreateKernel(program, "{lanes|wide}", NULL);
cl_mem buffer = new_buffer();
clSetKernelArg(fill, 0, sizeof buffer, &buffer);
clSetKernelArg(other, 0, sizeof buffer, &buffer);
launch@(fill, 1);
? launch@(other, 64);
show(NULL, buffer, NULL);""",
    "low half": """
static void set@(cl_kernel kernel)
{
    size_t n = 5;
    printf("set %d\\n", clSetKernelArg(kernel, 1, sizeof(int), &n));
}
---
cl_kernel narrow = clCreateKernel(program, "put", NULL), broad = clCreateKernel(program, "put_long", NULL);
? set@(narrow);
if (getenv("NEVER"))
    set@(broad);""",
    "address as a number": """
cl_kernel kernel = clCreateKernel(program, "put_long", NULL);
cl_mem buffer = new_buffer();
int *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 256, 0);
{cl_ulong address = (cl_ulong)shared|void *address = shared};
clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
printf("set %d\\n", clSetKernelArg(kernel, 1, sizeof address, &address));
show(kernel, buffer, NULL);
clSVMFree(context, shared);""",
    "large array": """
float big[300000];
float *view = big;
memset(big, 0, sizeof big);
? printf("%zu\\n", sizeof big);
? printf("%zu\\n", sizeof big / sizeof big[0]);
return {big|view}[299999];""",
    "shared label": """
int x = 0;
cl_event written;
cl_mem buffer = new_buffer();
if (clEnqueueWriteBuffer(queue, buffer, CL_TRUE, getenv("FAIL") ? 1 << 20 : 0, 4, &x, 0, NULL, &written))
    goto fail;
if (clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &x, 1, &written, NULL))
    goto fail;
clReleaseEvent(written);
clReleaseMemObject(buffer);
return 0;
fail:
? clReleaseMemObject(buffer);
return -1;""",
    "alias": """
static void drop@(cl_mem buffer)
{
    clReleaseMemObject(buffer);
}
---
cl_mem buffer = new_buffer(), alias = buffer;
? {clReleaseMemObject|drop@}({alias|buffer});
if (clFinish(queue) != CL_SUCCESS)
    return -1;
? puts("finished");""",
    "argument set in a helper": """
static cl_mem bind@(cl_kernel kernel)
{
    cl_mem scratch = clCreateBuffer(context, 0, N * sizeof(int), NULL, NULL);
    size_t global = N;
    clSetKernelArg(kernel, 0, sizeof scratch, &scratch);
?   clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL);
    return NULL;
}
---
cl_kernel kernel = clCreateKernel(program, "fill", NULL);
size_t global = N;
bind@(kernel);
clFinish(queue);
printf("launch %d\\n", clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
clFinish(queue);""",
    "binary in text mode": """
size_t size = 0;
clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
unsigned char *binary = malloc(size);
clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
FILE *file = fopen("/dev/null", {"w"|"w+"|"a"});
? printf("saved %d\\n", fwrite(binary, 1, size, file) == size);
fclose(file);
free(binary);""",
    "one variable for two queries": """
size_t value = 0;
? clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), &value, NULL), printf("%lu\\n", (long)value);
value = 0;
clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, sizeof value, &value, NULL);
printf("%lu\\n", (long)value);""",
}


def optional(statement, chance, macros):
    form = chance.randrange(6)
    if form == 0:
        name = f"EXTRA{len(macros)}"
        macros.append(f"#ifdef ALT\n#define {name}() {statement[:-1]}\n#else\n#define {name}()\n#endif\n")
        return f"{name}();"
    return [statement, "", f"#ifdef ALT\n{statement}\n#endif", f"#ifndef ALT\n{statement}\n#endif",
            f'if (getenv("FAIL"))\n    {statement}'][form - 1]


def write_program(chance, names):
    """The text of a header, and of the main.c that includes it as "setup.h"."""
    macros, functions = [], []
    for number, name in enumerate(names):
        text = re.sub(r"\{([^{}\n]*\|[^{}\n]*)\}", lambda match: chance.choice(match[1].split("|")), SAMPLES[name])
        text = re.sub(r"(?m)^\? *(.*)", lambda match: optional(match[1], chance, macros), text.replace("@", str(number)))
        helper, _, body = text.rpartition("---")
        functions.append(f"{helper}\nstatic int sample{number}(void)\n{{{body}\nreturn 0;\n}}\n")
    calls = "".join(f'        soil_stack();\n        printf("sample %d\\n", sample{number}());\n' for number in range(len(names)))
    main = f"int main(void)\n{{\n    set_up();\n    for (int i = 0; i < 2; i++) {{\n{calls}    }}\n    return 0;\n}}\n"
    return HEADER + "".join(macros), '#include "setup.h"\n' + "".join(functions) + main
