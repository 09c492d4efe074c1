// Reads what lies behind the arguments of an OpenCL call, by the shape of each one's role.
#pragma once

#include "host/interpret/machine.h"

void read_arguments(Machine *m, Call *call, const Passed *passed);
