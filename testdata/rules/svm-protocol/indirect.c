// cllint-disable-file leak
#include "kernels.h"

typedef struct Node {
    struct Node *next;
    float *samples;
} Node;

static const char *const source = SOURCE(
    typedef struct Node { global struct Node *next; global float *samples; } Node;
    kernel void clear(global Node *node) { node->samples[get_global_id(0)] = 0; }
    kernel void peek(global Node *node, global int *out) { out[get_global_id(0)] = node->next->next != 0; });

static void *shared(Gpu *gpu, size_t size)
{
    return clSVMAlloc(gpu->context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);
}

static cl_kernel clearing(Gpu *gpu, Node **node)
{
    cl_kernel kernel = kernel_of(build(gpu, source, "-cl-std=CL2.0"), "clear");
    *node = shared(gpu, sizeof(Node));
    (*node)->samples = shared(gpu, N * sizeof(float));
    check(clSetKernelArgSVMPointer(kernel, 0, *node));
    return kernel;
}

void undeclared(Gpu *gpu)
{
    Node *node;
    cl_kernel kernel = clearing(gpu, &node);
    check(LAUNCH(gpu->queue, kernel)); // warning: svm-protocol
}

void declared(Gpu *gpu)
{
    Node *node;
    cl_kernel kernel = clearing(gpu, &node);
    check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof node->samples, &node->samples));
    check(LAUNCH(gpu->queue, kernel));
}

void within_one_allocation(Gpu *gpu, cl_mem out)
{
    cl_kernel kernel = kernel_of(build(gpu, source, "-cl-std=CL2.0"), "peek");
    float *for_later = shared(gpu, N * sizeof(float));
    Node *nodes = shared(gpu, 2 * sizeof(Node));
    nodes[0].next = &nodes[1];
    check(clSetKernelArgSVMPointer(kernel, 0, nodes));
    SET(kernel, 1, out);
    check(LAUNCH(gpu->queue, kernel));
}

void frees_too_soon(Gpu *gpu)
{
    float *data = clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, 64, 0);
    check(clEnqueueSVMMap(gpu->queue, CL_TRUE, CL_MAP_WRITE, data, 64, 0, NULL, NULL));
    check(clEnqueueSVMUnmap(gpu->queue, data, 0, NULL, NULL));
    clSVMFree(gpu->context, data); // warning: svm-protocol
}
