// Opens a device for a survey, and finds out what can be tested on it.
#include "cldiag/zero-copy/probe.h"

#include <CL/cl_ext.h>
#include <string.h>

static const char diagnostics[] = "cl_intel_driver_diagnostics";

// Any thread of the driver may call this, at any time.
static void CL_CALLBACK on_hint(const char *text, const void *info, size_t info_size, void *arrivals)
{
    Hint *hint = g_new0(Hint, 1);
    if (info && info_size >= sizeof hint->level) // 32 bits in the driver, 64 in the specification
        memcpy(&hint->level, info, sizeof hint->level);
    g_strlcpy(hint->text, text ? text : "", sizeof hint->text);
    hint->meaning = hint_meaning(g_strstrip(hint->text));
    g_async_queue_push(arrivals, hint);
}

// The number that follows `key` in a file, or the largest there is.
static guint64 number_in(const char *path, const char *key)
{
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
    guint64 number = found ? g_ascii_strtoull(found + strlen(key), NULL, 10) : 0;
    return number ? number : G_MAXUINT64;
}

// A trial holds its data up to three times: on the host, on the device and in the driver's staging memory.
// It takes half of what is free at most.
static size_t size_limit(const Device *device)
{
    const guint64 limits[] = {
        MIN(number_in("/proc/meminfo", "MemAvailable:"), G_MAXUINT64 / 1024) * 1024 / 6,
        number_in("/sys/fs/cgroup/memory.max", "") / 6,
        device->memory / 3,
        device->max_allocation - 2 * page_size(),        // a sub-buffer's parent is larger
        MIN(G_MAXSIZE / 4, G_GUINT64_CONSTANT(1) << 33), // the kernel counts words in 32 bits
    };
    guint64 limit = G_MAXUINT64;
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        limit = MIN(limit, limits[i]);
    return MAX(limit - limit % page_size(), page_size());
}

static void build_kernel(Probe *probe)
{
    const Session *session = &probe->session;
    child_step(session->child, "building the test kernel");
    g_autofree char *log = NULL;
    cl_program program = session_build(session, embedded_text(embedded_kernels, "zero_copy.cl"), "", &log);
    if (!program) {
        g_snprintf(probe->abilities.why_no_kernels, DETAIL_SIZE, "the test kernel does not build: %s", log);
        return;
    }
    cl_int status;
    probe->kernel = clCreateKernel(program, "touch", &status);
    session_check(session, status, "clCreateKernel");
    probe->seen =
        clCreateBuffer(session->context, CL_MEM_WRITE_ONLY, SAMPLES * sizeof(cl_uint), NULL, &status);
    session_check(session, status, "clCreateBuffer");
    session_check(session, clSetKernelArg(probe->kernel, 4, sizeof(cl_mem), &probe->seen), "clSetKernelArg");
}

// A simulator accepts every call and runs nothing, which would look like a copy.
static void check_execution(Probe *probe)
{
    child_step(probe->session.child, "checking that kernels execute");
    Buffer buffer = {probe, &strategies[STRATEGY_READ_WRITE], page_size(), page_size()};
    buffer_open(&buffer);
    probe->abilities.executes = buffer.on_host && kernel_executes(&buffer);
    buffer_close(&buffer);
    if (!probe->abilities.executes)
        g_strlcpy(probe->abilities.why_no_kernels,
                  *buffer.failure ? buffer.failure : "the device accepts kernels but does not execute them",
                  DETAIL_SIZE);
}

Probe probe_open(Child *child, const Device *device, size_t size)
{
    Probe probe = {.arrivals = g_async_queue_new(), .size_limit = size_limit(device)};
    SessionSetup setup = {.extension = diagnostics,
                          .property = CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL,
                          .value = CL_CONTEXT_DIAGNOSTICS_LEVEL_GOOD_INTEL |
                                   CL_CONTEXT_DIAGNOSTICS_LEVEL_BAD_INTEL |
                                   CL_CONTEXT_DIAGNOSTICS_LEVEL_NEUTRAL_INTEL,
                          .notify = on_hint,
                          .notify_data = probe.arrivals};
    probe.session = session_open(child, device, &setup);
    cl_bool unified = CL_TRUE;
    clGetDeviceInfo(probe.session.id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL);
    probe.abilities = (Abilities){.known = true,
                                  .has_own_memory = !unified,
                                  .has_hints = session_has_extension(&probe.session, diagnostics),
                                  .size = MIN(size, probe.size_limit)};
    build_kernel(&probe);
    if (probe.kernel)
        check_execution(&probe);
    return probe;
}

cl_uint probe_next_key(Probe *probe)
{
    return probe->key += 0x9e3779b9;
}

// The version comes first: an older driver has no entry for the call, and the loader does not check.
bool probe_offers(const Probe *probe, const Strategy *strategy)
{
    int version = probe->session.device->version;
    cl_device_svm_capabilities svm = 0;
    if (version >= 200)
        clGetDeviceInfo(probe->session.id, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    switch (strategy - strategies) {
    case STRATEGY_SUB_BUFFER:
        return version >= 110;
    case STRATEGY_SVM_FINE:
        return svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
    case STRATEGY_SVM_COARSE:
        return svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
    default:
        return true;
    }
}
