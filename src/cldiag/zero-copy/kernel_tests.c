// What the test kernel shows: that data arrives intact, and whether it arrives with no transfer at all.
#include "cldiag/zero-copy/probe.h"
#include "cldiag/zero-copy/verdict.h"

#include <string.h>
#include <sys/syscall.h>

static cl_uint pattern(size_t index, cl_uint key)
{
    return (cl_uint)index * 0x01000193 + key;
}

static void fill(const Buffer *buffer, cl_uint key)
{
    for (size_t i = 0, words = buffer->size / sizeof(cl_uint); i < words; i++)
        buffer->host[i] = pattern(i, key);
}

// Whether the buffer holds the pattern, with the kernel's change in every sample and nowhere else.
static bool holds_result(const Buffer *buffer, cl_uint key)
{
    Samples samples = samples_of(buffer->size);
    for (cl_uint i = 0; i < samples.count; i++)
        buffer->host[sample_index(samples, i)] ^= key;
    cl_uint difference = 0;
    for (size_t i = 0; i <= samples.last; i++)
        difference |= buffer->host[i] ^ pattern(i, key);
    return difference == 0;
}

DataCheck check_data(Buffer *buffer)
{
    if (!buffer->on_host)
        return DATA_UNCHECKED;
    cl_uint key = probe_next_key(buffer->probe);
    fill(buffer, key);
    buffer_to_device(buffer);
    buffer_launch(buffer, key);
    buffer_finish(buffer);
    if (buffer->strategy->copies)
        memset(buffer->host, 0, buffer->size); // or a short read would go unnoticed
    buffer_to_host(buffer);
    if (!buffer->on_host)
        return DATA_UNCHECKED;
    return holds_result(buffer, key) ? DATA_RIGHT : DATA_WRONG;
}

// Reads the samples through a pipe. Where an unmap took the memory away, that is an error and not a crash.
// The bare system call keeps sanitizers, which would object to the address, out of it.
static bool peek(const Buffer *buffer, Samples samples, cl_uint *values)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    bool readable = true;
    for (cl_uint i = 0; i < samples.count && readable; i++)
        readable = syscall(SYS_write, ends[1], &buffer->host[sample_index(samples, i)], sizeof *values) > 0 &&
                   read(ends[0], &values[i], sizeof *values) > 0;
    close(ends[0]);
    close(ends[1]);
    return readable;
}

static cl_uint count_matches(const cl_uint *values, Samples samples, cl_uint key, cl_uint change)
{
    cl_uint matches = 0;
    for (cl_uint i = 0; i < samples.count; i++)
        matches += values[i] == (pattern(sample_index(samples, i), key) ^ change);
    return matches;
}

static void write_samples(const Buffer *buffer, Samples samples, cl_uint key)
{
    for (cl_uint i = 0; i < samples.count; i++)
        buffer->host[sample_index(samples, i)] = pattern(sample_index(samples, i), key);
}

// In how many samples the kernel finds the pattern of `key`.
static cl_uint device_matches(Buffer *buffer, Samples samples, cl_uint key)
{
    Probe *probe = buffer->probe;
    cl_uint seen[SAMPLES] = {0};
    buffer_launch(buffer, 0);
    buffer_called(
        buffer, "clEnqueueReadBuffer",
        clEnqueueReadBuffer(probe->session.queue, probe->seen, CL_TRUE, 0, sizeof seen, seen, 0, NULL, NULL));
    return count_matches(seen, samples, key, 0);
}

// Hands a new pattern to the device in the proper way, and returns its key.
static cl_uint send_samples(Buffer *buffer, Samples samples)
{
    cl_uint key = probe_next_key(buffer->probe);
    write_samples(buffer, samples, key);
    buffer_to_device(buffer);
    return key;
}

bool kernel_executes(Buffer *buffer)
{
    Samples samples = samples_of(buffer->size);
    bool executes = device_matches(buffer, samples, send_samples(buffer, samples)) > 0;
    buffer_to_host(buffer);
    return executes;
}

// Pushes all else out of the host's caches. 32-bit ARM gives programs no instruction for that, and stores
// may pass the caches by, so this reads more memory than a board's caches hold.
static void evict_caches(Probe *probe)
{
    enum { SWEEP_SIZE = 32 << 20, CACHE_LINE = 32 };
    if (!probe->sweep)
        probe->sweep = memset(g_malloc(SWEEP_SIZE), 1, SWEEP_SIZE);
    for (size_t i = 0; i < SWEEP_SIZE; i += CACHE_LINE)
        (void)((const volatile char *)probe->sweep)[i];
}

// The device has the data, whose samples hold the pattern of `key`.
static Evidence observe(Buffer *buffer, Samples samples, cl_uint key, bool evicts)
{
    cl_uint change = probe_next_key(buffer->probe), values[SAMPLES];
    if (evicts)
        evict_caches(buffer->probe);
    buffer_launch(buffer, change);
    buffer_finish(buffer);
    if (!peek(buffer, samples, values))
        return evidence(VERDICT_UNKNOWN, "the host cannot reach this memory while it is unmapped");

    cl_uint to_host = count_matches(values, samples, key, change);
    // A borrowed pointer may by now be something else's. Write only where it has proved to be the buffer.
    cl_uint enough = evicts ? samples.count - samples.count / 4 : samples.count; // a sweep misses some lines
    if (buffer->strategy->borrowed && to_host < enough)
        return evidence(to_host ? VERDICT_UNKNOWN : VERDICT_COPY,
                        "the host saw %u of %u device writes with no map", to_host, samples.count);

    cl_uint fresh = probe_next_key(buffer->probe);
    write_samples(buffer, samples, fresh);
    if (evicts)
        evict_caches(buffer->probe);
    cl_uint to_device = device_matches(buffer, samples, fresh);
    return evidence(
        to_host + to_device == 0            ? VERDICT_COPY
        : MIN(to_host, to_device) >= enough ? VERDICT_ZERO_COPY
                                            : VERDICT_UNKNOWN,
        "the host saw %u of %u device writes with no map, the device %u host writes with no unmap", to_host,
        samples.count, to_device);
}

static Evidence watch(Buffer *buffer, bool evicts)
{
    Samples samples = samples_of(buffer->size);
    Evidence result = observe(buffer, samples, send_samples(buffer, samples), evicts);
    const cl_uint *watched = buffer->host;
    buffer_to_host(buffer);
    if (*buffer->failure)
        return evidence(VERDICT_UNKNOWN, "%s", buffer->failure);
    // Shared memory may be mapped at a new address each time, and then the old one shows nothing.
    if (result.says == VERDICT_COPY && buffer->host != watched)
        return evidence(VERDICT_UNKNOWN, "each map gives another address, so there is none to watch");
    return result;
}

// Where writes do not show, either a cache holds them back or there are two memories. Eviction tells which.
Evidence test_visibility(Buffer *buffer)
{
    Evidence cached = watch(buffer, false);
    if (cached.says == VERDICT_ZERO_COPY || buffer->strategy->copies || !buffer->on_host)
        return cached;
    Evidence evicted = watch(buffer, true);
    if (evicted.says == VERDICT_COPY && cached.says != VERDICT_COPY)
        return cached;
    Evidence result = evidence(evicted.says, "with the host's caches emptied, %s", evicted.detail);
    result.flushes = evicted.says == VERDICT_ZERO_COPY;
    return result;
}
