// The sanitizer of cldiag --run, which finds races and stray accesses on the device itself.
#pragma once

#include "cldiag/matmul/launch/signature.h"
#include "cldiag/matmul/run/inspection.h"

#include <sys/types.h>

// The process that rewrites kernels for the workers.
typedef struct {
    char *folder; // NULL where it is not running
    pid_t process;
} SanitizerService;

bool sanitizer_service_start(SanitizerService *service);
void sanitizer_service_stop(SanitizerService *service);

typedef struct {
    Inspection inspection;
    char unchecked[NAME_TEXT]; // why the launch was not checked in full, or empty
    bool runs_bare;            // the kernel could not be rewritten at all
} SanitizerReport;

// In a worker, before its first call: sends every call through the sanitizer, which writes to `report`.
void sanitizer_attach(const char *folder, SanitizerReport *report);
