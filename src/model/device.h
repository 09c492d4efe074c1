// Platforms, devices and contexts.
#pragma once

#include "model/model.h"

// The least CL_DEVICE_MEM_BASE_ADDR_ALIGN that the full profile allows, in bytes: the size of a long16.
enum { LEAST_BASE_ALIGNMENT = 128 };

// A run fills in the limits after model_foreign() or the call that lists the device. In source they are 0.
typedef struct Device {
    const char *name; // must outlive the model; may be NULL
    unsigned version; // 120 for OpenCL 1.2: the device's, or the platform's
    unsigned platform_version;
    uint64_t max_work_group_size, max_work_item_sizes[3];
    uint64_t local_mem_size, max_constant_buffer_size, max_mem_alloc_size;
    uint64_t base_address_alignment; // in bytes
    bool has_own_memory;             // it says that it does not share the host's

    uint64_t type;    // the CL_DEVICE_TYPE_* that was asked for; 0 where unknown
    const void *list; // the array or the call that it comes from, whose devices all differ; may be NULL
    int64_t position; // in `list`
    bool is_sub_device;
} Device;

typedef struct Context {
    bool is_complete; // `devices` are all that it has
    uint64_t type;    // the CL_DEVICE_TYPE_* that it was made from; 0 where unknown
    uint32_t count;
    Object **devices;
} Context;

// In a run: how far the program has got through the platforms.
typedef struct {
    uint64_t platforms, asked; // the platforms that it has listed, and those whose devices it has asked for
    const Object *latest;      // of those; only to compare with
    const Site *in_vain;       // its last call, where that found no device
} PlatformSearch;

const PlatformSearch *model_platform_search(const Model *model);
// The device that an object works on, or the first of its context's; a platform's own record. Never NULL:
// where none is known, all its fields are 0.
const Device *object_device(const Object *object);
void device_set_place(Object *device, const void *list, int64_t position);
// Whether the device is certainly none of these, or none of the context's.
bool devices_lack(Object *const *devices, uint32_t count, const Object *device);
bool context_lacks(const Object *context, const Object *device);
// A run learns the devices of a context that was made from a type.
void context_add_device(Object *object, Object *device);
