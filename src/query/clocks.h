// Code that reads the time on the host, or lets it pass.
#pragma once

#include "ir/ir.h"

// A call of a clock, or of a short helper that returns or keeps what one says.
bool reads_clock(const IrNode *node);
// The construction of a class that reads the clock as it is made.
bool makes_stopwatch(const IrNode *node);
// A call of a function that sleeps, going by its name.
bool is_sleep(const IrNode *node);
