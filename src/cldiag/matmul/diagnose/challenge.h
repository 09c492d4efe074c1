// Finds the condition under which a kernel is right, by guessing it and then trying to refute the guess.
#pragma once

#include "cldiag/matmul/diagnose/learn.h"

// Probes within the sweep's budget. Gives a condition with no clause where none stood up.
Condition challenge_condition(Sweep *sweep);
