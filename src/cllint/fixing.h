// --fix and --diff: applies fixes to drafts and checks those, round after round, until nothing changes.
#pragma once

#include "cllint/pass.h"

typedef struct {
    GPtrArray *drafts;
    Pass *pass; // over the drafts
    unsigned applied;
} Fixed;

// Takes ownership of `pass`, which is over the files as they are. Says on standard error which fixes were not
// applied.
Fixed fix_all(Setup *setup, Pass *pass);
void fixed_clear(Fixed *fixed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixed, fixed_clear)
