#include "frontend/compiler.h"

#include "base/path.h"
#include "frontend/bindings.h"
#include "frontend/stand_ins.h"
#include "query/text.h"

#include <string.h>

Compilation compilation_new(Arena *arena, IrLanguage language)
{
    // Host code is read as leniently as can be. A kernel keeps the errors that a driver's compiler would
    // give.
    static const char *const flags[][6] = {
        [LANGUAGE_C] = {"-xc", "-Wno-everything"},
        [LANGUAGE_CXX] = {"-xc++", "-Wno-everything", "-fdelayed-template-parsing", "-D_GNU_SOURCE"},
        [LANGUAGE_OPENCL] = {"-xcl", "-w", "--target=spir64", "-nostdlibinc",
                             "-D__OPENCL_VERSION__=__OPENCL_C_VERSION__"},
    };
    Compilation compilation = {arena, language};
    for (const char *const *flag = flags[language]; *flag; flag++)
        add_flag(&compilation, *flag);
    add_flag(&compilation, "-ferror-limit=0");
    add_flag(&compilation, "-fno-spell-checking");
    add_flag(&compilation, "-resource-dir=" CLANG_INCLUDE_DIR "/..");
    if (language == LANGUAGE_OPENCL)
        add_flag(&compilation, "-isystem" CLANG_INCLUDE_DIR);
    else
        add_stand_ins(&compilation);
    return compilation;
}

void add_flag(Compilation *compilation, const char *flag)
{
    LIST_PUSH(compilation->arena, &compilation->flags, flag);
}

bool names_users_folder(const char *flag)
{
    return g_str_has_prefix(flag, "-I") || g_str_has_prefix(flag, "-iquote") ||
           g_str_has_prefix(flag, "-idirafter");
}

void add_file(Compilation *compilation, const char *path, Slice text)
{
    LIST_PUSH(compilation->arena, &compilation->files, (struct CXUnsavedFile){path, text.text, text.length});
}

void add_own_file(Compilation *compilation, const char *name, const char *text)
{
    add_file(compilation, arena_printf(compilation->arena, OWN_FOLDER "/%s", name),
             (Slice){text, strlen(text)});
}

void force_file(Compilation *compilation, const char *name, const char *text)
{
    add_own_file(compilation, name, text);
    add_flag(compilation, "-Xclang"); // the driver would look for a precompiled header beside it
    add_flag(compilation, arena_printf(compilation->arena, "-include" OWN_FOLDER "/%s", name));
}

void force_own_file(Compilation *compilation, const char *name, const char *text)
{
    force_file(compilation, name, arena_printf(compilation->arena, "#pragma clang system_header\n%s", text));
}

CXTranslationUnit compile(CXIndex index, const Compilation *compilation, const char *path, unsigned options)
{
    return clang_parseTranslationUnit(index, path, compilation->flags.items, (int)compilation->flags.count,
                                      compilation->files.items, compilation->files.count,
                                      options | CXTranslationUnit_KeepGoing);
}

const char *take_name(CXString string)
{
    const char *text = clang_getCString(string);
    const char *name = g_intern_string(text ? text : "");
    clang_disposeString(string);
    return name;
}

const char *path_of(CXFile file)
{
    const char *name = take_name(clang_getFileName(file));
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    // Past a symbolic link, ".." leads elsewhere than it reads.
    if (strstr(name, "/../") && !g_file_test(path, G_FILE_TEST_EXISTS))
        return take_name(clang_File_tryGetRealPathName(file));
    return g_intern_string(path);
}

bool is_own_file(const char *path)
{
    return path && g_str_has_prefix(path, OWN_FOLDER "/");
}

typedef struct {
    CXTranslationUnit tu;
    Arena *arena;
    Names *paths, *own;
    GHashTable *seen;
    GHashTable *folders; // to whether it is the system's
} Listing;

// To find a file, the compiler goes through each macro expansion before it. So one file answers for its
// folder.
static bool is_systems(const Listing *listing, CXFile file, const char *path, CXSourceLocation directive)
{
    if (clang_Location_isInSystemHeader(directive))
        return true;
    void *folder = (void *)path_parent(path), *answer;
    if (!g_hash_table_lookup_extended(listing->folders, folder, NULL, &answer)) {
        answer = GINT_TO_POINTER(
            clang_Location_isInSystemHeader(clang_getLocationForOffset(listing->tu, file, 0)));
        g_hash_table_insert(listing->folders, folder, answer);
    }
    return answer;
}

static void add_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, void *data)
{
    Listing *listing = data;
    const char *path = depth && g_hash_table_add(listing->seen, file) ? path_of(file) : NULL;
    if (!path || is_own_file(path))
        return;
    LIST_PUSH(listing->arena, listing->paths, path);
    if (listing->own && !has_bindings_name(path) && !is_systems(listing, file, path, stack[0]))
        LIST_PUSH(listing->arena, listing->own, path);
}

void list_inclusions(CXTranslationUnit tu, Arena *arena, Names *paths, Names *own)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL), folders = g_hash_table_new(NULL, NULL);
    clang_getInclusions(tu, add_inclusion, &(Listing){tu, arena, paths, own, seen, folders});
}

const char *quoted_after(const char *message, const char *before)
{
    size_t length = strlen(before);
    if (strncmp(message, before, length) != 0 || message[length] != '\'')
        return NULL;
    const char *start = message + length + 1;
    return slice_name((Slice){start, strcspn(start, "'")});
}

// The user's own `round` or `count` may clash with one from a header that the file never included.
static bool is_clash(CXDiagnostic diagnostic, const char *message)
{
    static const char *const signs[] = {"conflicting types",          "redefinition",
                                        "follows non-static",         "' is ambiguous",
                                        "different language linkage", "cannot be overloaded"};
    bool has_sign = false;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        has_sign |= strstr(message, signs[i]) != NULL;
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; has_sign && i < clang_getNumDiagnosticsInSet(notes); i++)
        if (clang_Location_isInSystemHeader(clang_getDiagnosticLocation(clang_getDiagnosticInSet(notes, i))))
            return true;
    return false;
}

void list_errors(CXTranslationUnit tu, Arena *arena, CompilerErrors *errors)
{
    CXFile last_file = NULL;
    const char *path = NULL;
    // clang_getDiagnostic would make this set anew for each diagnostic, once one has a note.
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(tu);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(set); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(set, i);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            continue;
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        CXFile file;
        unsigned offset;
        clang_getFileLocation(location, &file, NULL, NULL, &offset);
        if (file != last_file)
            path = file ? path_of(file) : NULL;
        last_file = file;
        const char *message = take_name(clang_getDiagnosticSpelling(diagnostic));
        const char *category = take_name(clang_getDiagnosticCategoryText(diagnostic));
        LIST_PUSH(arena, errors,
                  (CompilerError){path, offset, message, clang_Location_isInSystemHeader(location),
                                  g_str_equal(category, "User-Defined Issue"),
                                  clang_Location_isFromMainFile(location) && is_clash(diagnostic, message)});
    }
}

const char *missing_header(const CompilerError *error)
{
    // With a hint after these words, the compiler has found the header in another way.
    return g_str_has_suffix(error->message, "' file not found") ? quoted_after(error->message, "") : NULL;
}
