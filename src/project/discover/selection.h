// Chooses the files that are worth parsing.
#pragma once

#include "project/discover/tree.h"

typedef struct {
    Arena arena;
    LIST(const TreeFile *) sources;
    // Headers that call OpenCL, to be parsed by themselves if nothing else has brought them in.
    LIST(const TreeFile *) headers;
    LIST(const TreeFile *) unreadable; // and may have OpenCL
    LIST(const TreeFile *) foreign;    // with OpenCL, in a language that is not parsed
    LIST(const TreeFile *) kernels;    // OpenCL C under the name of a host file
    unsigned unrelated;
} Selection;

Selection select_files(Disk *disk, const Tree *tree, unsigned jobs);
