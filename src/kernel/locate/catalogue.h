// What the tree says of kernels before any is parsed: which files and host strings define one of a given
// name, and where the programs are. Threads share it.
#pragma once

#include "project/cache/dependency_log.h"

typedef struct Catalogue Catalogue;

typedef struct {
    const char *file;      // the kernel file, or the host file that holds the string
    const IrNode *literal; // NULL for a kernel file
    bool is_template;
} Candidate;

typedef struct {
    LIST(Candidate) list;
    uint64_t digest; // changes with the list, and with the strings in it
} Candidates;

// The project must outlive it.
Catalogue *catalogue_new(const Project *project);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

// Whether the interned path is that of a host file that defines main(), or of its folder.
bool catalogue_has_main(const Catalogue *catalogue, const char *path);
// Whether a `main` shares more folders with the file than the host does.
bool catalogue_has_nearer_main(const Catalogue *catalogue, const char *file, const char *host);
// Changes with any answer of that.
uint64_t catalogue_mains_digest(const Catalogue *catalogue);

// `name` is an interned pattern. Where no kernel plainly has it, these are the places in which a macro may
// make one. The first call reads every file that may hold a kernel.
Candidates catalogue_find(Catalogue *catalogue, Arena *arena, const char *name);
// Every name of a plain kernel, in no order. The caller frees the list.
GList *catalogue_names(Catalogue *catalogue);
// Notes the files that were read for that, if any were.
void catalogue_observe(const Catalogue *catalogue, DependencyLog *dependencies);
