// Records what each argument and launch is compared with, at the call where the user spells it.
#pragma once

#include "host/interpret/machine.h"

// The call is of ACTION_SET_ARG or ACTION_LAUNCH. Sets its `spelled`, and may refine the place of its site.
void count_site(Machine *m, Call *call, Site *at);
