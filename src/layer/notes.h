// What the layer tells cldiag outside the log, which a process that makes no OpenCL call never has.
#pragma once

// Where the logs go. NULL outside a run of cldiag.
const char *notes_folder(void);

// Completes "Not watched: ".
__attribute__((format(printf, 1, 2))) void note_missed(const char *format, ...);
