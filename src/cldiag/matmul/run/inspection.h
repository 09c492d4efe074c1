// What Oclgrind or the sanitizer finds in one trial: faults that can leave a device's results intact.
#pragma once

#include <stdbool.h>

typedef enum {
    FLAW_DIVERGENCE,
    FLAW_LOCAL_RACE,
    FLAW_GLOBAL_RACE,
    FLAW_MISALIGNED,
    FLAW_READ_OUTSIDE,
    FLAW_WRITE_OUTSIDE,
    FLAW_LOCAL_OUTSIDE,
    FLAW_PRIVATE_OUTSIDE,
    FLAW_UNINITIALIZED,
    FLAW_COUNT,
} Flaw;

typedef struct {
    unsigned flaws;           // a bit for each Flaw
    int lines[FLAW_COUNT][2]; // of its first report; 0 where there is none
    bool by_sanitizer;
} Inspection;
