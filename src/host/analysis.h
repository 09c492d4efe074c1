// The evaluator: follows paths through the project's programs, and feeds each to a model that an
// observer watches.
#pragma once

#include "host/explore/reach.h"
#include "host/explore/sites.h"
#include "link/parts.h"
#include "model/model.h"
#include "witness/evidence.h"

// What is known of the whole project before any path is followed. Threads share it.
typedef struct {
    Arena arena;
    Linker *linker;
    EffectTable *effect_table;
    GHashTable *builtins;
    Spellings *spellings;
    Parts parts;
} Analysis;

Analysis *analysis_new(const Project *project);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

// The observer sees each step, and makes its claims in the evidence, where each has its verdict afterwards.
void analyse(const Analysis *analysis, const Part *part, KernelLibrary *kernels, Observer observer,
             Evidence *evidence, Reach *reach, SiteSet *sites);
// Appends those that have to do with OpenCL.
void analysis_list_functions(const Analysis *analysis, GPtrArray *functions);
