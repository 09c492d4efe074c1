// The files of --timeline and --log.
#pragma once

#include "cllint/arguments.h"
#include "replay/export/export.h"

// These complain where they give false.
// Whether the files can be written, as far as can be told without touching them.
bool exports_are_possible(const Arguments *arguments);
// Either way, the files are to be closed.
bool exports_open(ExportFiles *files, const Arguments *arguments, Sources *sources);
bool exports_close(ExportFiles *files);
