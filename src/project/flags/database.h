// compile_commands.json: how the project's own build compiles each file.
#pragma once

#include "ir/ir.h"
#include "project/discover/disk.h"
#include "project/project.h"

typedef struct Database Database;

// Reads the one in `options->build_dir`, or else those in the usual places for `options->paths`, if any.
Database *database_open(Disk *disk, const ProjectOptions *options, GError **error);
void database_free(Database *database);

// Adds the file's harmless flags, and makes `language` C++ where the build does. A file that the build does
// not compile gets those of one beside it. False where there is neither. Any thread may call this.
bool database_add_flags(const Database *database, const char *path, IrLanguage *language, GPtrArray *flags);
