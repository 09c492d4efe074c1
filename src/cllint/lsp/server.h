// cllint --lsp: a language server on the standard streams.
#pragma once

#include "cllint/arguments.h"

// Gives the exit status that the protocol asks for: 0 after an orderly shutdown, and else 1.
int serve(const Arguments *arguments);
