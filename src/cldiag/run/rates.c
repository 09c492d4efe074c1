// Times blocking transfers of a few sizes in a child process, so that the watched program is not disturbed.
#include "cldiag/run/rates.h"

#include "cldiag/numbers.h"
#include "cldiag/session.h"

#include <string.h>

enum { SMALLEST = 32 << 10, LARGEST = 16 << 20, GROWTH = 8, ROUNDS = 5, TIMEOUT = 10 };

static uint64_t best_time(const Session *session, cl_mem buffer, void *host, size_t size, bool writes)
{
    double best = G_MAXDOUBLE;
    for (int round = 0; round < ROUNDS; round++) {
        double start = clock_seconds(CLOCK_MONOTONIC);
        cl_int status =
            writes ? clEnqueueWriteBuffer(session->queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL)
                   : clEnqueueReadBuffer(session->queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL);
        session_check(session, status ? status : clFinish(session->queue), "a transfer");
        double seconds = clock_seconds(CLOCK_MONOTONIC) - start;
        best = MIN(best, seconds);
    }
    return (uint64_t)(best * 1e9);
}

static cl_mem new_buffer(const Session *session, cl_mem_flags flags, size_t size)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(session->context, flags, size, NULL, &status);
    session_check(session, status, "clCreateBuffer");
    return buffer;
}

static void measure(Child *child, void *data)
{
    const TraceRates *rates = data;
    g_autofree char *name = g_strstrip(g_strndup(rates->name.text, rates->name.length));
    Device device = device_named(child, name);
    Session session = session_open(child, &device, NULL);
    child_step(child, "timing pinned memory");
    size_t largest = MIN(LARGEST, device.max_allocation);
    cl_mem buffer = new_buffer(&session, CL_MEM_READ_WRITE, largest);
    cl_int status;
    void *pinned =
        clEnqueueMapBuffer(session.queue, new_buffer(&session, CL_MEM_ALLOC_HOST_PTR, largest), CL_TRUE,
                           CL_MAP_READ | CL_MAP_WRITE, 0, largest, 0, NULL, NULL, &status);
    session_check(&session, status, "clEnqueueMapBuffer");
    g_autofree void *pageable = memset(g_malloc(largest), 1, largest);
    for (size_t size = SMALLEST; size <= largest; size *= GROWTH) {
        TransferTimes row = {size};
        for (int writes = 1; writes >= 0; writes--) {
            row.pageable[writes] = best_time(&session, buffer, pageable, size, writes);
            row.pinned[writes] = best_time(&session, buffer, pinned, size, writes);
        }
        child_send(child, 0, &row, sizeof row);
    }
}

static void receive(G_GNUC_UNUSED int tag, const void *row, G_GNUC_UNUSED size_t size, void *data)
{
    TraceRates *rates = data;
    rates->rows[rates->count++] = *(const TransferTimes *)row;
}

void rates_measure(TraceRates *rates)
{
    g_autofree char *why = NULL;
    child_run(&(Job){measure, receive, rates, TIMEOUT, "cldiag"}, &why);
}
