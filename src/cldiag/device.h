// The devices of this machine, as plain data. A child process reads them, so the caller loads no driver.
#pragma once

#include "cldiag/child.h"
#include "cldiag/opencl.h"
#include "cldiag/options.h"
#include "report/units.h"

enum { DEVICE_TEXT = 256 };

typedef struct {
    unsigned index; // the number that --list-devices shows and --device takes
    unsigned platform_index, device_index;
    char name[DEVICE_TEXT], platform[DEVICE_TEXT], driver_version[DEVICE_TEXT];
    int version; // the lower of the platform's and the device's: 120 for OpenCL 1.2
    cl_device_type type;
    cl_ulong memory, max_allocation, local_memory, constant_memory; // in bytes
    size_t max_work_group;
    cl_uint compute_units;
    cl_uint origin_bits;               // what the origin of a sub-buffer must be a multiple of
    cl_uint float_width, double_width; // the elements in a native vector; 0 without double
    char library[4 * DEVICE_TEXT];     // set where its driver has to be loaded alone
    char failure[DEVICE_TEXT];         // set where this stands for a driver that could not list its devices
} Device;

// A new array of the Devices that options->device selects. Complains and returns NULL where there is none.
GArray *devices_select(const Options *options);

// "GPU", "CPU", "accelerator" or "custom".
const char *device_type_name(const Device *device);
// "1.2".
Quantity device_version_text(const Device *device);

// In a child: the first device with exactly this name. Fails the job where there is none.
Device device_named(Child *child, const char *name);
// In a child: the driver's handles for a device. Fails the job where the device has gone.
cl_device_id device_find(Child *child, const Device *device, cl_platform_id *platform);
