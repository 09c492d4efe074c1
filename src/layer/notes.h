// What the layer tells cldiag outside the log, which a process that makes no OpenCL call never has.
#pragma once

#include "trace/format.h"

// Where the logs go. NULL outside a run of cldiag.
const char *notes_folder(void);

// The text completes "Not watched: ".
__attribute__((format(printf, 2, 3))) void add_note(NoteKind kind, const char *format, ...);
#define note_missed(...) add_note(NOTE_MISSED, __VA_ARGS__)
