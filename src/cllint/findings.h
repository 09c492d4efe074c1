// The findings of the source, which are taken from the cache where nothing that they rest on has changed.
#pragma once

#include "cllint/pass.h"

// Sets the pass's diagnostics, and its coverage of arguments and paths.
void find_in_source(Pass *pass, const Setup *setup);
