// Times round trips (to the device, the test kernel, back to the host) at two sizes, turn and turn about.
#include "cldiag/zero-copy/probe.h"
#include "cldiag/zero-copy/verdict.h"

enum { SMALL_SIZE = 64 << 10, LARGE_SIZE = 8 << 20 };

// The host touches the samples too, so that a driver which moves pages on demand has to move them.
static double round_trip(Buffer *buffer)
{
    Samples samples = samples_of(buffer->size);
    if (buffer->size > 2 * LARGE_SIZE) // rounds of gigabytes are slow, and not hung
        child_alive(buffer->probe->session.child);
    double start = clock_seconds(CLOCK_MONOTONIC);
    buffer_to_device(buffer);
    buffer_launch(buffer, 1);
    buffer_to_host(buffer);
    for (cl_uint i = 0; i < samples.count && buffer->on_host; i++)
        buffer->host[sample_index(samples, i)]++;
    return clock_seconds(CLOCK_MONOTONIC) - start;
}

// A warm buffer like `model`, down to the remainder of its size, on which a driver's choice may depend.
static Buffer open_like(const Buffer *model, size_t size)
{
    Buffer buffer = {model->probe, model->strategy, model->alignment, size + model->size % page_size()};
    buffer_open(&buffer);
    check_data(&buffer);
    return buffer;
}

static void add_time(Times *times, Buffer *buffer)
{
    times->size = buffer->size;
    times->seconds[times->count++] = round_trip(buffer);
}

// The order within a round is random, so that no rhythm of the scheduler favours one size.
static void add_batch(Times *small_times, Buffer *small, Times *large_times, Buffer *large)
{
    for (int round = 0; round < BATCH_ROUNDS; round++) {
        bool small_first = g_random_boolean();
        add_time(small_first ? small_times : large_times, small_first ? small : large);
        add_time(small_first ? large_times : small_times, small_first ? large : small);
    }
}

// Noise fades as rounds are added, and a real cost does not.
static bool needs_more(const Trial *trial, unsigned rounds)
{
    if (trial->evidence[EVIDENCE_TIMING].says == VERDICT_UNKNOWN)
        return rounds < 2 * BATCH_ROUNDS;
    return trial_disputed(trial) && rounds < MAX_ROUNDS;
}

// Returns the best time of the large buffer.
static double compare_sizes(Trial *trial, Buffer *large)
{
    Buffer small = open_like(large, SMALL_SIZE);
    Times small_times = {0}, large_times = {0};
    Evidence *timing = &trial->evidence[EVIDENCE_TIMING];
    do {
        add_batch(&small_times, &small, &large_times, large);
        *timing = judge_times(&small_times, &large_times);
    } while (needs_more(trial, large_times.count));
    buffer_close(&small);

    if (*small.failure || *large->failure)
        *timing = evidence(VERDICT_UNKNOWN, "%s", *small.failure ? small.failure : large->failure);
    return large_times.seconds[0];
}

static double best_time(Buffer *buffer)
{
    double best = G_MAXDOUBLE;
    for (int round = 0; round < BATCH_ROUNDS; round++) {
        double seconds = round_trip(buffer);
        best = MIN(best, seconds);
    }
    return best;
}

void time_trial(Trial *trial, Buffer *buffer)
{
    size_t large_size = MIN(LARGE_SIZE, buffer->probe->size_limit - page_size());
    if (buffer->size >= large_size) {
        trial->seconds = compare_sizes(trial, buffer);
        return;
    }
    // The copy of a small buffer hides in the noise, so a larger one stands in for it.
    Buffer large = open_like(buffer, large_size);
    compare_sizes(trial, &large);
    buffer_close(&large);
    trial->seconds = best_time(buffer);
}
