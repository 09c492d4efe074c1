// Times round trips (to the device, the test kernel, back to the host) at two sizes, turn and turn about.
#include "cldiag/zero-copy/probe.h"
#include "cldiag/zero-copy/verdict.h"

enum { SMALL_SIZE = 64 << 10, LARGE_SIZE = 8 << 20, MAX_COPY_MEASURES = 4 };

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

static double best_time(Buffer *buffer)
{
    double best = G_MAXDOUBLE;
    for (int round = 0; round < BATCH_ROUNDS; round++) {
        double seconds = round_trip(buffer);
        best = MIN(best, seconds);
    }
    return best;
}

// What a round trip adds for each byte where the driver is known to copy, at its fastest.
static double measure_copy_time(const Buffer *large)
{
    static const StrategyId transfers[] = {STRATEGY_READ_WRITE, STRATEGY_PINNED};
    double fastest = G_MAXDOUBLE;
    for (size_t i = 0; i < G_N_ELEMENTS(transfers); i++) {
        Buffer model = {large->probe, &strategies[transfers[i]], page_size()};
        Buffer few = open_like(&model, SMALL_SIZE), many = open_like(&model, MIN(large->size, LARGE_SIZE));
        double seconds = (best_time(&many) - best_time(&few)) / ((double)many.size - few.size);
        if (!*few.failure && !*many.failure)
            fastest = MIN(fastest, seconds);
        buffer_close(&few);
        buffer_close(&many);
    }
    return fastest < G_MAXDOUBLE ? MAX(fastest, 2 / FASTEST_COPY) : 2 / FASTEST_COPY;
}

// Flushing caches takes time for each byte too, so where memory may be shared, a real copy is the measure.
static Evidence judge(const Trial *trial, const Buffer *large, Times *small_times, Times *large_times)
{
    Probe *probe = large->probe;
    Evidence timing = judge_times(small_times, large_times);
    // Where caches were seen to hide writes, flushing explains the time, however long it is.
    if (timing.says == VERDICT_COPY && trial->evidence[EVIDENCE_KERNEL].flushes) {
        timing.says = VERDICT_UNKNOWN;
        timing.flushes = true;
    }
    if (timing.says != VERDICT_COPY || probe->abilities.has_own_memory || large->strategy->copies)
        return timing;
    // Noise in that measure would pass a copy off as a flush, so such a result has it taken again.
    while (!probe->copy_measures || (probe->copy_measures < MAX_COPY_MEASURES &&
                                     judge_growth(small_times, large_times, probe->copy_time).flushes)) {
        double seconds = measure_copy_time(large);
        probe->copy_time = probe->copy_measures++ ? MIN(probe->copy_time, seconds) : seconds;
    }
    return judge_growth(small_times, large_times, probe->copy_time);
}

// Noise fades as rounds are added, and a real cost does not.
static bool needs_more(const Trial *trial, unsigned rounds)
{
    if (trial->evidence[EVIDENCE_TIMING].says == VERDICT_UNKNOWN && !trial->evidence[EVIDENCE_TIMING].flushes)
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
        *timing = judge(trial, large, &small_times, &large_times);
    } while (needs_more(trial, large_times.count));
    buffer_close(&small);

    if (*small.failure || *large->failure)
        *timing = evidence(VERDICT_UNKNOWN, "%s", *small.failure ? small.failure : large->failure);
    return large_times.seconds[0];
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
