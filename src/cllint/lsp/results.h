// What the editor is shown of a workspace's checks: their progress, their messages, and the findings that are
// not held back.
#pragma once

#include "cllint/lsp/editor.h"

typedef struct {
    Editor *editor;
    unsigned progress; // its token, or 0
    cJSON *outcome;    // of the latest check (see analyser.h), or NULL
    uint64_t revision; // of the documents that it saw

    const char *edited; // the file of the latest edit
    bool has_edits;     // since the latest outcome
    bool is_settled;    // nothing is half typed
    int settled_errors; // the compiler's errors when nothing was last half typed
} Results;

void show_progress(Results *results, const char *message);
void end_progress(Results *results);

void results_note_edit(Results *results, const char *file);
// The files that the next check should look at first, or NULL.
cJSON *results_focus(const Results *results);

// The first takes only findings out of `look`, and the second the whole outcome.
void results_take_first_look(Results *results, cJSON *look, uint64_t revision);
void results_take(Results *results, cJSON *outcome, uint64_t revision);
