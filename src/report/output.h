// Where results go: standard output or --output FILE. Results that were not written are a failure.
#pragma once

#include "base/exit_status.h"

#include <stdbool.h>
#include <stdio.h>

// These three complain where they give false, and accept NULL.
// False where the two are one file, under any spelling and through any link.
bool output_spares(const char *output, const char *input);
// False where two of the files are one. They need not exist yet.
bool outputs_differ(const char *const *outputs, size_t count);
// False for a file that plainly holds source, a program, a configuration or a baseline.
bool output_may_replace(const char *path);

// Standard output for a NULL path. Complains and gives NULL where the file cannot be made, or may not be
// replaced.
FILE *output_open(const char *path);
// Gives `status` if everything was written, and else EXIT_TROUBLE, with a complaint.
ExitStatus output_close(FILE *stream, ExitStatus status);
