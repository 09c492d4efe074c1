// Turns observations into evidence, and evidence into a verdict.
#include "cldiag/zero-copy/verdict.h"

#include "report/units.h"

#include <stdlib.h>

// Where a copy could take less than this, or an empty round trip takes more than that, time proves nothing.
static const double SHORTEST_VISIBLE = 40e-6, LONGEST_BASELINE = 2e-3;

// A copy in one direction only would cost half.
static const double LARGEST_SHARE_OF_A_COPY = 1.0 / 3;

Evidence evidence(Verdict says, const char *format, ...)
{
    Evidence result = {says};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.detail, sizeof result.detail, format, arguments);
    va_end(arguments);
    return result;
}

static const Hint *find_hint(const Hint *hints, unsigned count, HintMeaning meaning)
{
    for (unsigned i = 0; i < count; i++)
        if (hints[i].meaning == meaning)
            return &hints[i];
    return NULL;
}

Evidence judge_hints(const Hint *hints, unsigned count)
{
    const Hint *copies = find_hint(hints, count, HINT_COPIES);
    const Hint *shares = find_hint(hints, count, HINT_SHARES);
    const Hint *promises = find_hint(hints, count, HINT_PROMISES);
    if (copies)
        return evidence(VERDICT_COPY, "the driver reports a copy at %s%s", copies->call,
                        promises ? ", which outweighs its promise of shared memory" : "");
    if (shares)
        return evidence(VERDICT_ZERO_COPY, "the driver reports shared memory at %s, and no copy anywhere",
                        shares->call);
    if (promises)
        return evidence(VERDICT_UNKNOWN, "the driver promises shared memory at %s, as it does for copies too",
                        promises->call);
    if (find_hint(hints, count, HINT_UNRECOGNISED))
        return evidence(VERDICT_UNKNOWN, "the wording of the hints is not one that cldiag knows");
    return evidence(VERDICT_UNKNOWN, "no hint speaks of copies");
}

static int compare_seconds(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

// Noise only ever adds time. So a copy needs even the best large trip to lose to most of the small ones, and
// its absence needs several large trips to keep up with the best small one.
Evidence judge_times(Times *small, Times *large)
{
    qsort(small->seconds, small->count, sizeof(double), compare_seconds);
    qsort(large->seconds, large->count, sizeof(double), compare_seconds);
    double copy = 2 * ((double)large->size - small->size) / FASTEST_COPY; // there and back
    double baseline = small->seconds[0];

    Verdict says = VERDICT_UNKNOWN;
    const char *reading = "too noisy to tell";
    if (copy < SHORTEST_VISIBLE) {
        reading = "too small to tell";
    } else if (large->seconds[0] - small->seconds[small->count * 3 / 4] > copy) {
        says = VERDICT_COPY;
        reading = "grows with the size";
    } else if (large->seconds[large->count / 4] - baseline < copy && baseline < LONGEST_BASELINE) {
        says = VERDICT_ZERO_COPY;
        reading = "does not grow with the size";
    }
    return evidence(says, "%s: a round trip takes %s at %s and %s at %s", reading, time_text(baseline).text,
                    size_text(small->size).text, time_text(large->seconds[0]).text,
                    size_text(large->size).text);
}

Evidence judge_growth(const Times *small, const Times *large, double copy_time)
{
    double growth = large->seconds[0] - small->seconds[0];
    double copy = ((double)large->size - small->size) * copy_time;
    bool flushes = growth < LARGEST_SHARE_OF_A_COPY * copy;
    Evidence result = evidence(flushes ? VERDICT_UNKNOWN : VERDICT_COPY,
                               "grows with the size, %s: %s adds %s to a round trip, and %s to a transfer",
                               flushes ? "as flushing does" : "as copying does", size_text(large->size).text,
                               time_text(growth).text, time_text(copy).text);
    result.flushes = flushes;
    return result;
}

static bool any_says(const Trial *trial, Verdict verdict)
{
    for (int kind = 0; kind < EVIDENCE_KINDS; kind++)
        if (trial->evidence[kind].says == verdict)
            return true;
    return false;
}

// A time that is too short for a copy proves no sharing, but it does speak against a copy.
bool trial_disputed(const Trial *trial)
{
    return any_says(trial, VERDICT_COPY) &&
           (any_says(trial, VERDICT_ZERO_COPY) || trial->evidence[EVIDENCE_TIMING].flushes);
}

Verdict trial_verdict(const Trial *trial)
{
    if (trial->evidence[EVIDENCE_DEFINITION].says == VERDICT_COPY)
        return VERDICT_COPY;
    if (*trial->failure || trial->data == DATA_WRONG || trial_disputed(trial))
        return VERDICT_UNKNOWN;
    if (any_says(trial, VERDICT_COPY))
        return VERDICT_COPY;
    return any_says(trial, VERDICT_ZERO_COPY) ? VERDICT_ZERO_COPY : VERDICT_UNKNOWN;
}

bool trial_flushes(const Trial *trial)
{
    return trial_verdict(trial) == VERDICT_ZERO_COPY &&
           (trial->evidence[EVIDENCE_KERNEL].flushes || trial->evidence[EVIDENCE_TIMING].flushes);
}

const char *evidence_kind_name(EvidenceKind kind)
{
    return (const char *[]){"hint", "kernel", "timing", "definition"}[kind];
}

const char *data_check_name(DataCheck check)
{
    return (const char *[]){"unchecked", "right", "wrong"}[check];
}

const char *hint_meaning_name(HintMeaning meaning)
{
    return (const char *[]){"unrecognised", "unrelated", "promise", "zero-copy", "copy"}[meaning];
}
