// Applies suppression comments to the findings.
#pragma once

#include "cllint/pass.h"

// Removes the findings that comments silence, and adds one for each comment that silences nothing.
void apply_suppressions(Pass *pass);
