// Turns what a line was seen to waste into advice, with the time that it cost.
#include "replay/profile/line.h"
#include "report/units.h"

#include <inttypes.h>

// A smaller download may be a flag that the program has to poll, and fewer waits are no habit.
enum { SMALLEST_RESULT = 4096, FEWEST_WAITS = 4 };

static const double LEAST_SECONDS = 100e-6, PINNED_IS_FASTER = 0.75;

static void add_saving(const Line *line, RunSummary *run, const char *kind, double nanoseconds,
                       uint64_t count, const char *waste, const char *cure)
{
    double seconds = nanoseconds / 1e9;
    if (seconds >= LEAST_SECONDS)
        LIST_PUSH(&run->arena, &run->savings,
                  (Saving){{line->span, line->caller, seconds}, kind, count, waste, cure});
}

// Transfers that were compared in part count only where each that was compared whole bore that out.
static void add_repeats(const Line *line, RunSummary *run)
{
    Tally guessed = line->is_refuted ? (Tally){0} : line->guessed;
    uint64_t count = line->proved.count + guessed.count, bytes = line->proved.bytes + guessed.bytes;
    if (!line->proved.count)
        return;
    if (!line->is_upload && (bytes / count < SMALLEST_RESULT || 2 * count < line->moved.count))
        return;
    const char *fault =
        line->is_upload ? "uploads sent the same bytes again" : "downloads came back unchanged";
    const char *cure =
        line->is_upload ? "Upload them once, and keep the buffer" : "Read a result only when it is new";
    add_saving(line, run, line->is_upload ? "repeated-upload" : "unchanged-download",
               (double)line->proved.nanoseconds + (double)guessed.nanoseconds, count,
               arena_printf(&run->arena, "%" PRIu64 " of %" PRIu64 " %s (%s)", count, line->moved.count,
                            fault, size_text(bytes).text),
               cure);
}

static uint64_t between(uint64_t low, uint64_t high, double share)
{
    return (uint64_t)CLAMP((double)low + share * ((double)high - (double)low), 0, (double)INT64_MAX);
}

void line_apply_rates(Line *line, const TraceRates *rates)
{
    uint64_t size = line->pageable.count ? line->pageable.bytes / line->pageable.count : 0;
    if (rates->count < 2 || size < rates->rows[0].size)
        return;
    const TransferTimes *high = &rates->rows[1];
    while (high->size < size && high < &rates->rows[rates->count - 1])
        high++;
    const TransferTimes *low = high - 1;
    if (low->size >= high->size)
        return;
    double share = (double)(size - low->size) / (double)(high->size - low->size);
    int way = line->is_upload;
    line->usual.pageable[way] = between(low->pageable[way], high->pageable[way], share);
    line->usual.pinned[way] = between(low->pinned[way], high->pinned[way], share);
}

// The program's own transfers bound the gain, since its memory may be pinned in a way that the trace lacks.
static void add_pinning(const Line *line, RunSummary *run)
{
    const Tally *seen = &line->pageable;
    double pinned = (double)line->usual.pinned[line->is_upload] * (double)seen->count;
    double pageable =
        MIN((double)line->usual.pageable[line->is_upload] * (double)seen->count, (double)seen->nanoseconds);
    if (pinned > 0 && pinned < PINNED_IS_FASTER * pageable)
        add_saving(line, run, "pageable-memory", pageable - pinned, seen->count,
                   arena_printf(&run->arena,
                                "%s moved %s pageable memory, and pinned memory is %.1f times as fast here",
                                size_text(seen->bytes).text, line->is_upload ? "from" : "into",
                                pageable / pinned),
                   "Map a CL_MEM_ALLOC_HOST_PTR buffer once, and keep the data in that memory");
}

void line_add_savings(const Line *line, RunSummary *run)
{
    add_repeats(line, run);
    add_pinning(line, run);
    const Tally *waits = &line->needless_waits, *builds = &line->builds;
    if (waits->count >= FEWEST_WAITS)
        add_saving(line, run, "wait-after-launch", (double)waits->nanoseconds, waits->count,
                   arena_printf(&run->arena,
                                "%" PRIu64 " launches were each followed by %s, which left the device idle",
                                waits->count, line->function->name),
                   "The queue keeps its commands in order, so wait only where the host needs a result");
    if (builds->count)
        add_saving(line, run, "build-each-run", (double)builds->nanoseconds, builds->count,
                   "kernels are built from source on each run",
                   "Save CL_PROGRAM_BINARIES, and load them with clCreateProgramWithBinary");
}
