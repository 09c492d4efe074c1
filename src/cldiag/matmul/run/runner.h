// Tries one kernel on one device, a trial at a time, and outlives its crashes and hangs.
#pragma once

#include "cldiag/matmul/run/oclgrind.h"
#include "cldiag/matmul/run/worker.h"

typedef enum {
    PURPOSE_CHECK,
    PURPOSE_TIME,
    PURPOSE_OCLGRIND, // the device is the one from oclgrind_device, and only its reports count
    PURPOSE_SANITIZE, // likewise only the sanitizer's reports, on the device itself
} Purpose;

// With the seed, this fixes every byte that the kernel is given.
typedef struct {
    Shape shape;
    Form form;
    Data data;
    int round;
    Fill fill;
} Trial;

typedef enum { RESULT_PASS, RESULT_FAIL, RESULT_SKIP } Result;

typedef struct {
    Result result;
    Ending ending;
    cl_int status;
    char why[NAME_TEXT]; // for any ending but the usual one
    Errors errors;
    Damage damage;
    Inspection inspection;
    bool simulated_right; // Oclgrind reported nothing, and its result was right
    Times times;
} Outcome;

typedef struct {
    Device device;
    KernelSpec spec; // its launch may be changed between trials
    Purpose purpose;
    KernelSignature signature;
    bool from_binary;
    char unchecked[NAME_TEXT]; // what the sanitizer left out of some launch, or empty

    Problem problem; // of the last trial
    double spent;    // an estimate of the seconds that the trials would have taken on an idle machine
    double busy;     // the kernel's own share of that

    // The rest is the runner's own.
    int timeout;
    WorkerSetup setup;
    Job job;
    Listener *worker; // NULL until the next trial, after a crash or a hang
    size_t capacity;  // of the mailbox's staging
    double largest_work, largest_busy;
    double patience; // how many times the usual allowance a launch gets
    bool has_launched, has_failed, has_hung;
    SanitizerService service;
    int log; // the descriptor of Oclgrind's reports
    bool cut_short, is_unoptimized;
    enum { WARM_NO, WARM_NEXT, WARM_RUNNING } warming;
} Runner;

// Builds the kernel. Gives NULL where that fails, and then *why is a new string. `known` is the kernel's
// signature on this device, or NULL.
Runner *runner_open(const Device *device, const KernelSpec *spec, const KernelSignature *known,
                    Purpose purpose, int timeout, char **why);
void runner_close(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_close)

// Sets the driver up anew for the next trial, to suit a changed launch.
void runner_restart(Runner *runner);
// A trial of the plain form, in which C starts as the spec says.
Trial runner_trial(const Runner *runner, Shape shape, Data data, int round);
Outcome runner_try(Runner *runner, Trial trial);
// Starts a trial and does not wait for it, so that the driver compiles while other runners work.
void runner_warm(Runner *runner, Shape shape);
// Oclgrind's search for uninitialized values takes nine tenths of its time. This ends it.
void runner_skip_uninitialized(Runner *runner);
// Oclgrind runs only the start of a long shape, where a fixed array would overflow.
bool runner_cuts_short(const Runner *runner, Shape shape);
// The seconds that the kernel will take, judging by the largest shape so far.
double runner_predict(const Runner *runner, Shape shape);
