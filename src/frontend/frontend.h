// Parses one file with libclang, and lowers it to IR. Only a worker process links this.
#pragma once

#include "base/hash.h"
#include "base/source.h"
#include "ir/ir.h"

#include <stddef.h>

// The compiler searches the folders in these too.
static const char *const include_path_variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", NULL};

static inline uint64_t hash_include_paths(uint64_t hash)
{
    for (const char *const *name = include_path_variables; *name; name++)
        hash = hash_text(hash, g_getenv(*name));
    return hash;
}

// C++ libraries whose headers take long to read, and keep their macros to themselves.
static inline bool names_large_library(const char *include)
{
    static const char *const folders[] = {"absl/",  "boost/", "catch2/",   "Eigen/",  "eigen3/", "fmt/",
                                          "glm/",   "glog/",  "gmock/",    "google/", "gtest/",  "nlohmann/",
                                          "opencv", "tbb/",   "pybind11/", "spdlog/", NULL};
    const char *const *folder = folders;
    while (*folder && !g_str_has_prefix(include, *folder))
        folder++;
    return *folder != NULL;
}

// With this among its flags, a file's templates are lowered as they are written, and not only in their
// instances.
#define READ_TEMPLATES_FLAG "-fno-delayed-template-parsing"

enum { MAX_SHARED_LAYERS = 3 };

// What other files include too. It is read first, and precompiled, if that changes nothing.
typedef struct {
    bool has_libraries; // below these layers; with no layer, a file's libraries are always precompiled
    // Each is a list up to NULL: a stamp, which stands for the way that the flags find the headers' includes,
    // and then their absolute paths. Unused ones are NULL.
    const char *const *layers[MAX_SHARED_LAYERS];
} SharedHeaders;

typedef struct Frontend Frontend;

typedef struct {
    const char *file; // absolute
    IrLanguage language;
    // Up to NULL, and may be NULL. They reach the compiler as they are, one word each (-I/src), so the caller
    // has made them harmless, and their paths absolute. The frontend adds the language, the target and its
    // own include folders.
    const char *const *flags;
    const char *text; // stands in for the file's content, unless NULL
    size_t length;
    // How many files of this language are still to be parsed in this run, by all workers. It decides whether
    // precompiling their headers will repay itself, and never changes the result.
    unsigned files_to_come;
    // Lets the frontend hand the file back while another process precompiles its headers.
    bool may_put_off;
    Overlays overlays; // stand in for other files, or for `file` where `text` is NULL
    SharedHeaders shared;
} ParseRequest;

// The lists live in the unit's arena, and their paths are absolute and interned.
typedef struct {
    IrUnit *unit;                    // for ir_unit_free; NULL where nothing could be parsed
    const char *failure;             // why not, interned; or NULL where the file was put off
    LIST(const char *) dependencies; // every file that was read, but for the one requested
    LIST(const char *) missing;  // includes that were not found or only asked about, as written: "config.h"
    unsigned precompiled_layers; // of its prelude
} ParseResult;

// Precompiled headers are kept in `folder`, which workers may share and anyone may empty. None with NULL.
Frontend *frontend_new(const char *folder);
void frontend_free(Frontend *frontend);

ParseResult frontend_parse(Frontend *frontend, const ParseRequest *request);
