// Threads, locks and waits: those of POSIX, C, C++ and OpenMP.
#pragma once

#include "host/library/builtin.h"

// A constructor of std::thread, whose function is the call's argument `first`.
Value start_thread(Machine *m, const Invocation *call, uint32_t first);
bool is_thread_class(const IrType *type);
// An object of a library's class dies, which may give up a lock or join a thread.
void end_library_object(Machine *m, const IrType *type);
// A function that we do not follow is called, and its name may say that it locks or waits.
void note_synchronization(Machine *m, const Invocation *call);
// The program spins, or sleeps, until something changes.
void wait_for_others(Machine *m, const IrNode *at);

// Runs a statement that has an OpenMP directive.
void execute_directive(Machine *m, const IrNode *node, void (*run)(Machine *m, const IrNode *node));

// The thread that makes the OpenCL call at hand.
const Thread *calling_thread(Machine *m);
