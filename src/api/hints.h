// What tells whether a buffer is copied: Intel's hints, and the speed that no copy reaches.
#pragma once

typedef enum {
    HINT_UNRECOGNISED, // show it as it is, and conclude nothing
    HINT_UNRELATED,    // not about copies
    HINT_PROMISES,     // says at creation that memory will be shared, which is often untrue
    HINT_SHARES,       // this transfer needs no copy
    HINT_COPIES,
} HintMeaning;

HintMeaning hint_meaning(const char *text);
const char *hint_level_name(int level);

// Whether the host and a device share a buffer's memory.
typedef enum { VERDICT_UNKNOWN, VERDICT_ZERO_COPY, VERDICT_COPY } Verdict;

const char *verdict_name(Verdict verdict);

// In bytes a second: several times what PCI Express or one core's memcpy can do.
static const double FASTEST_COPY = 200e9;
