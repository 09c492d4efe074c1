// The child process that builds one kernel and launches it on request. It judges nothing.
#pragma once

#include "cldiag/device.h"
#include "cldiag/matmul/launch/signature.h"
#include "cldiag/matmul/launch/spec.h"
#include "cldiag/matmul/run/sanitizer.h"
#include "cldiag/matmul/run/staging.h"

typedef enum {
    ENDING_FINISHED,
    ENDING_REFUSED, // the driver would not take an argument or the launch
    ENDING_CRASHED,
    ENDING_HUNG,
    ENDING_SKIPPED, // beyond a limit of the device, which is no fault of the kernel
} Ending;

// In seconds.
typedef struct {
    double transfer; // A and B to the device, and C back
    double launch;   // what the host waits beyond the kernel's own time
    double kernel;
} Times;

typedef struct {
    LaunchFlags launch;
    Shape shape;
    Form form;
    Types types;
    StagingLayout layout;
    bool timed;
    double allowance; // the busy seconds after which the kernel counts as hung
    double cut_off;   // the processor seconds after which the process ends, where the driver blocks; or 0
} Request;

typedef struct {
    Ending ending;
    cl_int status;
    char call[NAME_TEXT]; // the one that gave the status
    double busy;          // seconds of work, which other programs on the machine do not add to
    Times times;
    bool launched; // until then, a crash is no fault of the kernel
} Reply;

// Memory that the worker shares with its parent. They take turns.
typedef struct {
    KernelSignature signature;
    bool from_binary;
    Request request;
    Reply reply;
    SanitizerReport sanitizer;
    _Alignas(64) char staging[];
} Mailbox;

typedef struct {
    const Device *device;
    const KernelSpec *spec;
    GStrv environment; // "NAME=VALUE", set before the driver loads; may be NULL
    bool silent;       // drops what the driver prints
    Mailbox *mailbox;
    const KernelSignature *signature; // NULL has the worker put it in the mailbox
    const char *sanitizer_folder;     // NULL for no sanitizer
} WorkerSetup;

// A Job's function, whose data is a WorkerSetup. It pauses after the build, and after each request.
void worker_run(Child *child, void *data);
