// Oclgrind, a simulator that sees the races and stray accesses which leave a CPU's results intact.
#pragma once

#include "cldiag/device.h"
#include "cldiag/matmul/run/inspection.h"

// The checks beyond bounds need much memory for each byte of a buffer.
typedef enum { CHECKS_NONE, CHECKS_BOUNDS, CHECKS_RACES, CHECKS_ALL } OclgrindChecks;

// A stand-in for the device, with the same limits. False where Oclgrind is not installed.
bool oclgrind_device(const Device *like, Device *simulator);
// Settings, as "NAME=VALUE", which switch its checks on and send their reports to the descriptor `log`.
GStrv oclgrind_environment(const Device *simulator, int log, OclgrindChecks level, bool unoptimized);
Inspection oclgrind_read_log(const char *log);
// Whether it met something that it cannot simulate.
bool oclgrind_gave_up(const char *log);

bool device_is_simulator(const Device *device);
