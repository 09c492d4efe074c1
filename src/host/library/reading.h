// Helpers read kernel files in a hundred ways. Whatever string comes out of one that was given, or that
// opened, a file is taken to be that file's content.
#pragma once

#include "host/library/builtin.h"

// The path of a kernel's file among the call's arguments, or NULL.
const Text *kernel_path_among(Machine *m, const Invocation *call);
bool gives_string(const Invocation *call);
// Puts the file's text into the result and the out-parameters that are strings, and returns the result.
Value suppose_read(Machine *m, const Invocation *call, Value result, const Text *path);
// A helper that looks for a file may have been taken for one that reads it.
const Text *as_path(const Text *text);
// Notes that the node opens a file of that name, which may be NULL, and gives the path.
const Text *open_path(Machine *m, const Text *name, const IrNode *opener);
// `fread` and its like. `content` is NULL for a file that we know nothing of.
void read_file_into(Machine *m, Value pointer, Number size, const Text *content, const IrNode *at);
