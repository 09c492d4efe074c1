// Turns observations into evidence, and evidence into a verdict. Nothing here touches a driver.
#pragma once

#include "cldiag/zero-copy/survey.h"

enum { BATCH_ROUNDS = 8, MAX_ROUNDS = 5 * BATCH_ROUNDS };

typedef struct {
    size_t size;
    unsigned count;
    double seconds[MAX_ROUNDS];
} Times;

Evidence evidence(Verdict says, const char *format, ...) G_GNUC_PRINTF(2, 3);
Evidence judge_hints(const Hint *hints, unsigned count);
// Sorts both.
Evidence judge_times(Times *small, Times *large);
// For sorted times that grow with the size, given the time of a byte in a real copy on the same device.
Evidence judge_growth(const Times *small, const Times *large, double copy_time);

// Whether one kind of evidence says zero-copy and another says copy.
bool trial_disputed(const Trial *trial);
Verdict trial_verdict(const Trial *trial);
// Whether it is zero-copy, and a map and an unmap still cost a flush of the caches.
bool trial_flushes(const Trial *trial);

const char *evidence_kind_name(EvidenceKind kind);
const char *data_check_name(DataCheck check);
const char *hint_meaning_name(HintMeaning meaning);
