// One run of the compiler: its flags, the files that it takes from memory, and its errors.
#pragma once

#include "base/source.h"
#include "ir/ir.h"

#include <clang-c/Index.h>

// Where the files that the frontend supplies appear to lie.
#define OWN_FOLDER "/<cllint>"

typedef LIST(const char *) Names;

typedef struct {
    Arena *arena;
    IrLanguage language;
    Names flags;
    LIST(struct CXUnsavedFile) files;
} Compilation;

typedef struct {
    const char *path; // interned, or NULL
    uint32_t offset;
    const char *message; // interned
    bool is_in_system_header;
    bool is_directive; // an #error
    bool is_clash;     // between a name of the main file and one of a system header
} CompilerError;

typedef LIST(CompilerError) CompilerErrors;

Compilation compilation_new(Arena *arena, IrLanguage language);
void add_flag(Compilation *compilation, const char *flag);
// Whether it is an -I or its like, other than -isystem.
bool names_users_folder(const char *flag);
void add_file(Compilation *compilation, const char *path, Slice text);
void add_own_file(Compilation *compilation, const char *name, const char *text);
// The same, and has the compiler read it before the main file.
void force_file(Compilation *compilation, const char *name, const char *text);
// The same, as a system header, and so is all that it includes.
void force_own_file(Compilation *compilation, const char *name, const char *text);
// NULL where the compiler could not start, or crashed.
CXTranslationUnit compile(CXIndex index, const Compilation *compilation, const char *path, unsigned options);

const char *take_name(CXString string); // interned
const char *path_of(CXFile file);       // absolute and interned
bool is_own_file(const char *path);
// Appends the files on disk that the main one included, and to `own` again those that are the user's own
// code.
void list_inclusions(CXTranslationUnit tu, Arena *arena, Names *paths, Names *own);

void list_errors(CXTranslationUnit tu, Arena *arena, CompilerErrors *errors);
// As written and interned, where that is the error; or NULL.
const char *missing_header(const CompilerError *error);
// The quoted text that follows `before` at the start of a message, interned; or NULL.
const char *quoted_after(const char *message, const char *before);
