#include "harness.h"

enum { VENDOR_BOARD_NAME = 0x4038 };

typedef struct {
    char board[64];
    char rest[256];
} Card;

void too_large(cl_device_id device, Card *card)
{
    char name[64];
    cl_uint units;
    clGetDeviceInfo(device, VENDOR_BOARD_NAME, 100, name, NULL);        // warning: info-buffer
    clGetDeviceInfo(device, VENDOR_BOARD_NAME, 100, card->board, NULL); // warning: info-buffer
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_ulong), &units, NULL); // warning: info-buffer
    clGetDeviceInfo(device, VENDOR_BOARD_NAME, sizeof card->board, card->board, NULL);
}

cl_context for_one_device(cl_platform_id platform, cl_uint chosen)
{
    cl_uint count;
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count));
    cl_device_id *devices = malloc(count * sizeof *devices);
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, count, devices, NULL));
    if (chosen >= count)
        return NULL;
    return clCreateContext(NULL, count, &devices[chosen], NULL, NULL, NULL); // warning: info-buffer
}
