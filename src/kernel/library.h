// Every kernel program that the host code builds: found, parsed once, and kept for all paths to share.
#pragma once

#include "kernel/locate/catalogue.h"

typedef struct KernelLibrary KernelLibrary;

// The arguments must outlive the library, and the library every model that uses it. What it looks at goes
// into the dependency log, but for the files that it takes from `sources`, and the names below.
KernelLibrary *kernel_library_new(const Project *project, Catalogue *catalogue, DependencyLog *dependencies,
                                  Sources *sources);
void kernel_library_free(KernelLibrary *library);

// The programs are those of a run in this absolute folder.
void kernel_library_set_folder(KernelLibrary *library, const char *folder);

typedef LIST(const char *) KernelNames;

// Those that it has looked up in the catalogue.
KernelNames kernel_library_sought(const KernelLibrary *library);

// A kernel whose body has been searched for hazards.
typedef struct {
    const char *name;
    Span span;
    bool is_partial, is_cut_short; // as in Usage
} CheckedKernel;

typedef LIST(CheckedKernel) CheckedKernels;

CheckedKernels kernel_library_checked(const KernelLibrary *library);
