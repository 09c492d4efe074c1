// Reads symbols and debug information with libdw. Each module and each address is looked up once.
#include "cldiag/run/symbols.h"

#include "base/arena.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    Dwfl *session;
    Dwfl_Module *elf; // NULL where the file cannot be read
    bool is_plumbing;
    GHashTable *places; // by offset
} Module;

typedef struct {
    uint64_t offset;
    TraceFrame frame;
    bool is_library;  // the code is the bindings' or the standard library's
    bool has_inlined; // `frame` is where such code was inlined
} Place;

typedef char *Demangler(const char *name, char *buffer, size_t *length, int *status);

struct Symbols {
    Arena arena;
    GHashTable *modules; // by path
    void *cxx_runtime;
};

static const char *const library_files[] = {
    "*/cl.hpp", "*/cl2.hpp", "*/opencl.hpp", "/usr/include/*", "*/include/c++/*", "*/boost/compute/*", NULL};
// Mangled names in the namespaces cl, std and __gnu_cxx.
static const char *const library_functions[] = {"_ZN2cl*", "_ZNK2cl*",       "_ZZN2cl*", "_ZSt*", "_ZNSt*",
                                                "_ZNKSt*", "_ZN9__gnu_cxx*", "_ZZSt*",   NULL};
static const char *const plumbing_modules[] = {"*/libOpenCL.so*", "*/libc.so*", "*/libstdc++.so*",
                                               "*/ld-linux*", NULL};

static bool matches_any(const char *const *patterns, const char *text)
{
    for (; text && *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, text))
            return true;
    return false;
}

static Slice slice_of(const char *text)
{
    return (Slice){text, text ? strlen(text) : 0};
}

static void module_free(void *data)
{
    Module *module = data;
    dwfl_end(module->session);
    g_hash_table_unref(module->places);
}

Symbols *symbols_new(void)
{
    // libdw would otherwise tell a server which programs were run, and wait for its answer.
    g_unsetenv("DEBUGINFOD_URLS");
    Symbols *symbols = g_new0(Symbols, 1);
    symbols->modules = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, module_free);
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    g_hash_table_unref(symbols->modules);
    arena_clear(&symbols->arena);
    g_free(symbols);
}

static Module *module_at(Symbols *symbols, Slice path)
{
    static const Dwfl_Callbacks callbacks = {dwfl_build_id_find_elf, dwfl_standard_find_debuginfo,
                                             dwfl_offline_section_address};
    g_autofree char *key = g_strndup(path.text, path.length);
    Module *module = g_hash_table_lookup(symbols->modules, key);
    if (module)
        return module;
    module = ARENA_NEW(&symbols->arena, Module);
    module->path = arena_strndup(&symbols->arena, path.text, path.length);
    module->places = g_hash_table_new(g_int64_hash, g_int64_equal);
    module->is_plumbing = matches_any(plumbing_modules, key);
    module->session = dwfl_begin(&callbacks);
    if (!module->is_plumbing)
        module->elf = dwfl_report_elf(module->session, key, key, -1, 0, true);
    dwfl_report_end(module->session, NULL, NULL);
    g_hash_table_insert(symbols->modules, (char *)module->path, module);
    return module;
}

// They are in the last parentheses: "(anonymous namespace)" and "operator()" have some too.
static size_t length_before_parameters(const char *name)
{
    int depth = 0;
    for (size_t i = strlen(name); i-- > 0;) {
        depth += (name[i] == ')') - (name[i] == '(');
        if (name[i] == '(' && depth == 0)
            return i;
    }
    return strlen(name);
}

// The C++ runtime is there wherever a C++ program has just run, and cldiag need not depend on it.
static const char *demangled(Symbols *symbols, const char *name)
{
    if (!name || !g_str_has_prefix(name, "_Z"))
        return name;
    if (!symbols->cxx_runtime)
        symbols->cxx_runtime = dlopen("libstdc++.so.6", RTLD_LAZY);
    Demangler *demangle = symbols->cxx_runtime ? dlsym(symbols->cxx_runtime, "__cxa_demangle") : NULL;
    g_autofree char *text = demangle ? demangle(name, NULL, NULL, NULL) : NULL;
    if (!text)
        return name;
    return arena_strndup(&symbols->arena, text, length_before_parameters(text));
}

// Clang leaves out the index of addresses, so the units may have to be searched.
static Dwarf_Die *unit_at(Dwfl_Module *elf, uint64_t address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(elf, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(elf, unit, bias));)
        if (dwarf_haspc(unit, address - *bias) > 0)
            return unit;
    return NULL;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

// Follows inlined calls outwards, to the first that the program's own code makes. dwarf_getscopes would miss
// the functions that clang puts inside namespaces.
static bool leave_inlined_library(Dwarf_Die *scope, Dwarf_Addr address, Dwarf_Files *files, const char **file,
                                  int *line)
{
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_namespace &&
            leave_inlined_library(&child, address, files, file, line))
            return true;
        if (dwarf_haspc(&child, address) <= 0)
            continue;
        leave_inlined_library(&child, address, files, file, line);
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine && matches_any(library_files, *file)) {
            *file = dwarf_filesrc(files, number_of(&child, DW_AT_call_file), NULL, NULL);
            *line = (int)number_of(&child, DW_AT_call_line);
        }
        return true;
    }
    return false;
}

static void find_line(Symbols *symbols, Dwfl_Module *elf, uint64_t address, Place *place)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = unit_at(elf, address, &bias);
    Dwarf_Line *row = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    const char *file = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int line = 0;
    dwarf_lineno(row, &line);
    place->has_inlined = matches_any(library_files, file);
    Dwarf_Files *files;
    if (place->has_inlined && dwarf_getsrcfiles(unit, &files, NULL) == 0)
        leave_inlined_library(unit, address - bias, files, &file, &line);
    if (!file || line <= 0)
        return;
    place->is_library = matches_any(library_files, file);

    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    g_autofree char *path =
        g_canonicalize_filename(file, folder && g_path_is_absolute(folder) ? folder : NULL);
    place->frame.file = slice_of(arena_strndup(&symbols->arena, path, strlen(path)));
    place->frame.line = line;
}

static const Place *place_at(Symbols *symbols, Module *module, uint64_t offset)
{
    Place *place = g_hash_table_lookup(module->places, &offset);
    if (place)
        return place;
    place = ARENA_NEW(&symbols->arena, Place);
    *place = (Place){offset, {slice_of(module->path), .offset = offset}};
    g_hash_table_insert(module->places, &place->offset, place);
    if (!module->elf)
        return place;

    uint64_t call = offset - 1; // a return address may already belong to the next line, or function
    GElf_Off within = 0;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(module->elf, call, &within, &symbol, NULL, NULL, NULL);
    if (name && within < symbol.st_size) {
        place->frame.function = slice_of(demangled(symbols, name));
        place->frame.offset = within + 1;
        place->is_library = matches_any(library_functions, name);
    }
    find_line(symbols, module->elf, call, place);
    return place;
}

void symbols_resolve(Symbols *symbols, const ReturnAddress *addresses, size_t count, TraceStack *stack)
{
    stack->count = 0;
    stack->through_bindings = false;
    for (size_t i = 0; i < count; i++) {
        Module *module = module_at(symbols, addresses[i].module);
        const Place *place = place_at(symbols, module, addresses[i].offset);
        if (stack->count == 0)
            stack->through_bindings |= place->is_library || place->has_inlined;
        if (!module->is_plumbing && !place->is_library &&
            g_strcmp0(place->frame.function.text, "_start") != 0)
            stack->frames[stack->count++] = place->frame;
    }
    if (stack->count == 0) // a static object's destructor, say
        stack->frames[stack->count++] =
            place_at(symbols, module_at(symbols, addresses[0].module), addresses[0].offset)->frame;
}

static bool frame_matches(const char *const *patterns, Slice name)
{
    g_autofree char *text = g_strndup(name.text, name.length);
    return matches_any(patterns, text);
}

void symbols_add_script(const TraceFrame *frames, size_t count, TraceStack *stack)
{
    static const char *const library_scripts[] = {"*/pyopencl/*", "*/pytools/*", "<*generated*>",
                                                  "<pyopencl*",   "<frozen *",   NULL};
    static const char *const interpreters[] = {"*/pyopencl/*", "*/bin/python*", "*/libpython*", "*/libffi*",
                                               NULL};
    uint32_t kept = 0; // an extension module that was built with -g has lines of its own
    while (kept < stack->count && stack->frames[kept].line &&
           !frame_matches(interpreters, stack->frames[kept].module))
        kept++;
    bool is_pyopencl = frame_matches(library_scripts, stack->frames[0].module);
    for (const TraceFrame *frame = frames; frame < frames + count && kept < TRACE_MAX_FRAMES; frame++) {
        if (!frame->line || frame_matches(library_scripts, frame->file))
            continue;
        stack->frames[kept++] = *frame;
        stack->count = kept;
    }
    stack->through_bindings |= is_pyopencl;
}
