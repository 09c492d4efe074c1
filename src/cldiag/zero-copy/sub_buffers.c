// Sub-buffers: whether they exist, at which origins, and whether a kernel finds the right memory in one.
#include "cldiag/zero-copy/probe.h"

#include <string.h>

enum { LARGEST_ORIGIN = 64 << 10, REGION = SAMPLES * sizeof(cl_uint) };

static cl_mem create_at(const Buffer *parent, size_t origin)
{
    cl_int status;
    cl_buffer_region region = {origin, REGION};
    cl_mem memory = clCreateSubBuffer(parent->memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    return status == CL_SUCCESS ? memory : NULL;
}

static size_t smallest_origin(const Buffer *parent)
{
    for (size_t origin = 1; origin <= LARGEST_ORIGIN; origin *= 2) {
        cl_mem memory = create_at(parent, origin);
        if (memory) {
            clReleaseMemObject(memory);
            return origin;
        }
    }
    return 0;
}

// The kernel must change every word of the region, as the parent sees it, and no other.
static DataCheck check_at(Buffer *parent, size_t origin)
{
    Buffer part = {parent->probe, .size = REGION, .memory = create_at(parent, origin)};
    if (!part.memory)
        return DATA_WRONG;
    cl_uint key = probe_next_key(parent->probe);
    memset(parent->host, 0, parent->size);
    buffer_to_device(parent);
    buffer_launch(&part, key);
    buffer_to_host(parent);
    clReleaseMemObject(part.memory);

    bool right = parent->on_host && !*part.failure;
    for (size_t at = 0; at < parent->size && right; at += sizeof(cl_uint))
        right = parent->host[at / sizeof(cl_uint)] == (at >= origin && at < origin + REGION ? key : 0);
    return right ? DATA_RIGHT : DATA_WRONG;
}

SubBuffers test_sub_buffers(Probe *probe)
{
    SubBuffers result = {true, probe_offers(probe, &strategies[STRATEGY_SUB_BUFFER])};
    if (!result.exist)
        return result;
    child_step(probe->session.child, "testing sub-buffers");
    result.reported = probe->session.device->origin_bits / 8;

    Buffer parent = {probe, &strategies[STRATEGY_READ_WRITE], page_size(), 2 * LARGEST_ORIGIN};
    buffer_open(&parent);
    if (*parent.failure)
        child_fail(probe->session.child, "%s", parent.failure);
    result.enforced = smallest_origin(&parent);
    // Only an origin that the device reports is promised to work.
    if (result.enforced && probe->abilities.executes)
        result.data = check_at(&parent, MAX(MAX(result.reported, result.enforced), sizeof(cl_uint)));
    buffer_close(&parent);
    return result;
}
