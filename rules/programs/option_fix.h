// Edits one word of a program's build options, where a literal spells it.
#pragma once

#include "rules/rule.h"

// An unsafe fix. The text may be NULL.
void offer_option(Diagnostic *d, const Text *options, const char *wrong, const char *right);
