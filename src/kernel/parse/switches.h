// The macros of unknown build options that decide which parameters a kernel has.
#pragma once

#include "kernel/parse/compilation.h"

enum { MOST_PARAMETER_SWITCHES = 3 };

typedef struct {
    const char *names[MOST_PARAMETER_SWITCHES]; // interned
    unsigned count;                             // may be more than there is room for
} ParameterSwitches;

ParameterSwitches parameter_switches(const Compilation *compilation, const IrFunction *kernel);
