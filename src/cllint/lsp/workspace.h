// What one run of cllint would check: a folder of the editor's, or a list of paths. A workspace gives its
// analyser one job at a time, and replaces an analyser that is busy with stale work or has died.
#pragma once

#include "cllint/lsp/results.h"

#include <poll.h>

typedef enum { JOB_NONE, JOB_CHECK, JOB_REQUEST } Job;

typedef struct {
    Editor *editor;
    const char *folder; // that the run is in; NULL for the current one
    char **paths;
    int watcher; // see watcher.h

    pid_t analyser; // 0 where there is none
    Channel channel;
    uint64_t revision; // of the analyser's documents
    unsigned checks;   // that it has made

    Job job;
    int64_t job_began, check_due, kill_due; // on the monotonic clock; the last two are 0 for never
    bool is_job_stale;                      // a document has changed since it began
    bool needs_watches;                     // more than an edit has happened, so there may be new folders
    bool has_crashed;                       // in the last check
    GQueue requests;                        // with JOB_REQUEST, the first is under way

    Results results;
} Workspace;

// These two take ownership of the paths.
Workspace *workspace_new(Editor *editor, const char *folder, char **paths);
void workspace_set_paths(Workspace *workspace, char **paths);
// Refuses the requests that are left.
void workspace_free(Workspace *workspace);

// The length of its longest path that holds the file, or 0. Accepts NULL.
size_t workspace_depth(const Workspace *workspace, const char *file);

typedef enum {
    CHANGE_EDIT,
    CHANGE_OPEN,      // or saved, or closed
    CHANGE_ELSEWHERE, // on disk, or in another workspace
} ChangeKind;

void workspace_note_change(Workspace *workspace, const char *file, ChangeKind kind);
// Takes ownership of the request, and has it answered once the findings are up to date.
void workspace_ask(Workspace *workspace, cJSON *request);
void workspace_cancel(Workspace *workspace, const cJSON *id);

// Starts or stops the work that is due. Gives the milliseconds until more is, or -1.
int workspace_advance(Workspace *workspace);

enum { WORKSPACE_POLLS = 2 };
void workspace_polls(const Workspace *workspace, struct pollfd *polls);
// After poll(). True where there are new findings.
bool workspace_listen(Workspace *workspace, const struct pollfd *polls);
