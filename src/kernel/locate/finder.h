// Finds files in the user's tree, although we cannot know which folder their program runs in.
#pragma once

#include "base/path.h"
#include "base/source.h"
#include "kernel/locate/catalogue.h"

enum { MAX_ANCHORS = 6 };

// The host files that take part in a call: interned, the most telling first, up to the first NULL.
typedef struct {
    const char *files[MAX_ANCHORS + 1];
} Anchors;

// Does nothing with what is no path, with a file that is there already, or when there is no room.
void anchors_add(Anchors *anchors, const char *file);

typedef struct {
    const Project *project;
    Catalogue *catalogue;
    DependencyLog *dependencies;
    Sources *sources;
    const char *run_folder; // where a traced program ran; else NULL
} Finder;

// These take a path as a pattern, and give an interned one. NULL where there is none, or no clear best.
const char *finder_find_file(const Finder *finder, const Anchors *anchors, const char *path);
const char *finder_find_folder(const Finder *finder, const Anchors *anchors, const char *path);

// How surely a file belongs with the anchors: more is surer, and 0 is a file of another program.
unsigned finder_nearness(const Finder *finder, const Anchors *anchors, const char *file);

// Whether a string in one of the anchors ends in the file's name.
bool finder_is_named(const Finder *finder, const Anchors *anchors, const char *file);

// The interned path, where `path` from `folder` passes the test; else NULL.
const char *path_existing(const Finder *finder, const char *folder, const char *path, GFileTest test);
