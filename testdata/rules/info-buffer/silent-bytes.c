// Loops over the bytes of an answer.
#include "harness.h"

unsigned hash_devices(cl_context context)
{
    size_t size;
    check(clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size));
    cl_device_id *devices = malloc(size);
    check(clGetContextInfo(context, CL_CONTEXT_DEVICES, size, devices, NULL));
    const unsigned char *next = (const unsigned char *)devices;
    unsigned hash = 0;
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const unsigned char *)devices)[i]);
    for (size_t i = 0; i < size; i++)
        hash = 31 * hash + *next++;
    free(devices);
    return hash;
}
