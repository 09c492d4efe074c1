// Runs a job in a child process. Drivers are loaded only there, so a crash or a hang costs one job.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Child Child;
typedef struct Listener Listener;

typedef struct {
    // Runs in a fork of this process, so it sees `data`, and pointers to what existed before stay valid in
    // the messages that it sends. What it prints on standard output goes to standard error.
    void (*run)(Child *child, void *data);
    // Runs in the parent for each message, as it arrives. The bytes are aligned, end in an extra NUL, and
    // last until it returns.
    void (*receive)(int tag, const void *bytes, size_t size, void *data);
    void *data;
    int timeout;       // the seconds that may pass between two messages or steps
    const char *title; // shown with each step in the progress line; NULL for no progress
} Job;

typedef enum { CHILD_FINISHED, CHILD_FAILED, CHILD_CRASHED, CHILD_HUNG } ChildEnd;

// Unless the job finished, *why is a new string such as "crashed (Segmentation fault) while mapping".
ChildEnd child_run(const Job *job, char **why);

// The same in parts, for a job that takes turns with its parent. The Job must last until child_stop.
Listener *child_start(const Job *job);
// Lets the job go on. True if it then paused, and false if it ended.
bool child_resume(Listener *listener);
// Lets the job go on while the parent does too. The next child_resume only waits for it.
void child_release(Listener *listener);
ChildEnd child_stop(Listener *listener, char **why);

// The job calls these, from one thread. Tags are from 0 up.
void child_send(Child *child, int tag, const void *bytes, size_t size);
// Names what the job does next, in words that can follow "while".
void child_step(Child *child, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Restarts the time limit, within a long step.
void child_alive(Child *child);
// Waits for the parent's next child_resume. False where there will be none.
bool child_pause(Child *child);
// Ends the job as CHILD_FAILED, with this message.
G_NORETURN void child_fail(Child *child, const char *format, ...) G_GNUC_PRINTF(2, 3);
