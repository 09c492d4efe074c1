// One pass over the user's code, from its files to the findings that are to be shown.
#pragma once

#include "base/exit_status.h"
#include "cllint/annotations.h"
#include "cllint/setup.h"
#include "rules/checker.h"

typedef struct {
    Arena arena;
    Sources *sources;
    Coverage coverage;
    RunSummary run; // of --trace
    Project *project;
    Checker *checker;       // of --trace, which holds its diagnostics
    GPtrArray *diagnostics; // in order of file and place
    bool has_drafts;        // so its findings must not take the place of the files' own in the cache
    bool annotates;         // as it does for an editor
    Annotations annotations;
    char **focus;    // the setup's
    bool is_focused; // it left out code beyond those files, so its findings are a first look at them
    unsigned suppressed, baselined;
    unsigned early_releases; // findings of a use or a release after the last release, shown or not
} Pass;

// Reads the drafts in place of their files. Complains, and gives NULL, where the job cannot be done.
Pass *pass_run(Setup *setup, Overlays drafts);
void pass_free(Pass *pass);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pass, pass_free)

// 1 if a finding fails. Otherwise 2 if some of the input could not be read.
ExitStatus pass_status(const Pass *pass);

static inline bool pass_focuses_on(const Pass *pass, const char *file)
{
    return pass->focus && g_strv_contains((const char *const *)pass->focus, file);
}
