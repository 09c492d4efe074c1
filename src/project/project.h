// The user's files as IR: found, given flags, parsed by workers or taken from the cache.
#pragma once

#include "base/source.h"
#include "ir/ir.h"
#include "report/coverage.h"

// Lists end with NULL, and may be NULL.
typedef struct {
    char **paths;        // none for a project that only parses kernels
    char **flags;        // -I, -D and what follows `--`
    char **excludes;     // patterns
    char **kernel_paths; // --kernels
    const char *build_dir;
    const char *cache_dir; // NULL for the default
    bool no_cache;
    bool show_flags;    // names each file that is parsed or taken from the cache, with its flags
    unsigned jobs;      // 0 for one on each core
    const char *worker; // NULL for the one that is installed with this program
    Overlays overlays;  // must outlive the project; a later one replaces an earlier one of the same file
    // For an editor, which loads the project after each edit: where the workers stay between loads.
    struct Workers **kept_workers;
} ProjectOptions;

struct DependencyLog;

typedef LIST(const char *) Switches; // interned flags, such as -DUSE_GPU
typedef LIST(const IrUnit *) Units;  // in order of path

// The host files under switches that turn more of their OpenCL code on.
typedef struct {
    Units units;
    Switches switches;
} Configuration;

typedef struct Project {
    Units units;       // the host files
    Switches switches; // that those were given beyond the user's, and that kernels get too
    LIST(Configuration) configurations;
    const struct Project *first; // where this is one of its further configurations; else NULL
    LIST(IrUnit *) parses;       // every unit of any configuration, once
    // Absolute, interned and sorted: every other file in the tree that may hold kernel source or be included
    // by it.
    LIST(const char *) kernel_files;
    LIST(const char *) kernel_inputs; // those of them that are kernel source, under the paths given
    LIST(const char *) inputs; // likewise: every file under the paths given that is not excluded or ignored
    unsigned jobs;             // how many threads may work on it
    struct ProjectState *state;
} Project;

// Fills the file counts and gaps of `coverage`. NULL, with the cause, where there is nothing to check.
Project *project_load(const ProjectOptions *options, Coverage *coverage, GError **error);
void project_free(Project *project);

// The same project, with the units of one of its configurations. It needs no freeing.
Project project_configured(const Project *project, const Configuration *configuration);
// For a finding at these places in a configured project, the flags that bring it about, which are "" for a
// template. NULL where it is none of their doing, or needs a switch too that they may exclude.
const char *project_switches_behind(const Project *project, Arena *arena, const Span *places, uint32_t count);

// Whether one of the options' `excludes` covers the file, whose path is absolute.
bool project_excludes(const Project *project, const char *file);

// The folders that it has listed so far, but for the system's: a change elsewhere cannot affect it.
GPtrArray *project_folders(const Project *project);

// Any thread may call these.
// Whether the run has lasted long enough to show its progress.
bool project_is_slow(const Project *project);
// False for a file that certainly defines no kernel.
bool project_may_hold_kernel(const Project *project, const char *file);
// With its overlay, if it has one. The caller frees it.
char *project_text(const Project *project, const char *file);
// Parses OpenCL C as if it were the content of `file`, which need not exist. The unit is for ir_unit_free;
// NULL where the worker died.
IrUnit *project_parse_kernel(const Project *project, struct DependencyLog *dependencies, const char *file,
                             Slice text, const char *const *flags);
