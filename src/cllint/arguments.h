// cllint's command line.
#pragma once

#include "cllint/choice.h"
#include "report/report.h"

// Lists end with NULL. Whatever was not given is NULL or zero.
typedef struct {
    char **paths, **flags, **excludes, **kernel_paths;
    char *build_dir, *cache_dir, *config, *baseline, *output, *explain, *trace, *timeline, *log;
    char *stdin_filename;
    char *help; // the text, where --help asks for it
    Choice choice;
    const Format *format;
    int jobs;
    uint64_t local_size[3], global_size[3]; // of kernels with no host
    gboolean no_cache, fix, unsafe_fixes, diff, write_baseline, verbose, all_advice, list_rules, version;
    gboolean show_flags, lsp;
    gboolean
        for_cldiag; // standard output is the traced program's, and an empty `trace` only tries the options
} Arguments;

// Fills zeroed arguments, or complains.
bool arguments_parse(Arguments *arguments, char **argv);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)
