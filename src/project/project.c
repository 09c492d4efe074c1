// Puts the steps together: find the files, choose among them, parse them, and say what was missed.
#include "project/project.h"

#include "base/hash.h"
#include "project/cache/dependency_log.h"
#include "project/configurations.h"
#include "project/error.h"
#include "project/flags/flags.h"
#include "project/flags/guards.h"
#include "project/flags/includes.h"
#include "project/hosts.h"

static void add_failure(Coverage *coverage, const char *path, const char *reason)
{
    coverage->files++;
    LIST_PUSH(&coverage->arena, &coverage->files_failed,
              (Gap){{.file = path}, arena_printf(&coverage->arena, "%s", reason)});
}

// A missing header goes first, since it is the likely cause of the other errors.
static Gap first_error(Arena *arena, const IrUnit *unit)
{
    for (uint32_t index = 0; index < unit->errors.count; index++) {
        const IrError *error = &unit->errors.items[index];
        if (error->is_missing_header)
            return (Gap){
                error->span,
                arena_printf(arena, "%s; give its folder with -I, or the build's with -p", error->message)};
    }
    const IrError *error = &unit->errors.items[0];
    return (Gap){error->span.file ? error->span : (Span){.file = unit->file},
                 arena_printf(arena, "%s", error->message)};
}

// After errors, stray words may pass for variables, so only those with a value count.
static bool is_empty(const IrUnit *unit)
{
    for (uint32_t index = 0; index < unit->globals.count; index++)
        if (unit->globals.items[index]->initializer || unit->errors.count == 0)
            return false;
    return unit->functions.count == 0;
}

static bool misses_calls(const ProjectState *state, const char *file, uint32_t from)
{
    return census_has_any(state->census, (Span){file, from, UINT32_MAX}, false);
}

// The error past which OpenCL code is lost for good, or NULL.
static const IrError *lost_code(const ProjectState *state, const IrUnit *unit)
{
    for (const IrError *error = unit->errors.items; error && error < unit->errors.items + unit->errors.count;
         error++)
        if (error->gives_up ||
            (error->is_too_deep && misses_calls(state, error->span.file, error->span.begin)))
            return error;
    return NULL;
}

static bool lacks_header(const IrUnit *unit)
{
    for (uint32_t index = 0; index < unit->errors.count; index++)
        if (unit->errors.items[index].is_missing_header || unit->errors.items[index].is_directive)
            return true;
    return false;
}

// NULL where the file was read, at least in part. A tree that was never configured may lack any header.
static const char *failure_of(ProjectState *state, const Host *host)
{
    const IrUnit *unit = host->parsed.unit;
    if (!unit)
        return host->parsed.failure;
    const IrError *error = lost_code(state, unit);
    if (error)
        return arena_printf(&state->arena, "the compiler gave up: %s", error->message);
    bool is_nonsense =
        unit->errors.count > 0 && is_empty(unit) && !lacks_header(unit) && misses_calls(state, unit->file, 0);
    return is_nonsense ? first_error(&state->arena, unit).reason : NULL;
}

static void note_gaps(Coverage *coverage, const IrUnit *unit)
{
    if (unit->errors.count > 0) {
        LIST_PUSH(&coverage->arena, &coverage->files_incomplete, first_error(&coverage->arena, unit));
        return;
    }
    for (uint32_t index = 0; index < unit->functions.count; index++) {
        const IrFunction *function = unit->functions.items[index];
        if (function->is_incomplete) {
            const char *reason =
                arena_printf(&coverage->arena, "only a part of '%s' was read", function->name);
            LIST_PUSH(&coverage->arena, &coverage->files_incomplete, (Gap){function->span, reason});
            return;
        }
    }
}

static void add_host(Project *project, const Host *host, Coverage *coverage)
{
    ProjectState *state = project->state;
    const IrUnit *unit = host->parsed.unit;
    const char *path = host->file->path, *failure = failure_of(state, host);
    const Scan *scan = &disk_file(state->disk, path)->scan;
    if (failure && (scan->mentions_opencl || scan->calls.count || host->file->is_named)) {
        add_failure(coverage, path, failure);
    } else {
        coverage->files++;
        if (failure)
            LIST_PUSH(&coverage->arena, &coverage->files_incomplete,
                      (Gap){{.file = path}, arena_printf(&coverage->arena, "%s", failure)});
        else
            note_gaps(coverage, unit);
    }
    if (unit && !(unit->errors.count > 0 && is_empty(unit) && kind_is_source(host->file->kind)))
        LIST_PUSH(&state->arena, &project->units, unit);
}

static void for_each_file(Census *census, const Selection *selection, void (*add)(Census *, const TreeFile *))
{
    for (uint32_t index = 0; index < selection->sources.count; index++)
        add(census, selection->sources.items[index]);
    for (uint32_t index = 0; index < selection->headers.count; index++)
        add(census, selection->headers.items[index]);
    for (uint32_t index = 0; index < selection->foreign.count; index++)
        add(census, selection->foreign.items[index]);
}

static void adopt_unit(Project *project, IrUnit *unit)
{
    ProjectState *state = project->state;
    if (!unit)
        return;
    LIST_PUSH(&state->arena, &project->parses, unit);
    census_add_unit(state->census, unit);
    state->is_unsure |= !unit->identity;
    state->has_narrow_hosts |= unit->pointer_size < sizeof(uint64_t);
}

static void add_unreadable(ProjectState *state, const Selection *selection, Coverage *coverage)
{
    for (uint32_t index = 0; index < state->tree.unreadable_folders.count; index++) {
        const char *path = state->tree.unreadable_folders.items[index];
        add_failure(coverage, path, g_strerror(disk_folder(state->disk, path)->error));
    }
    for (uint32_t index = 0; index < selection->unreadable.count; index++) {
        const char *path = selection->unreadable.items[index]->path;
        add_failure(coverage, path, disk_file(state->disk, path)->problem);
    }
}

// Source files around the inputs have not been read, so any of them may be a kernel under a host file's name.
static void list_kernel_files(Project *project, const Selection *selection)
{
    ProjectState *state = project->state;
    uint32_t next_kernel = 0;
    for (uint32_t index = 0; index < state->tree.files.count; index++) {
        const TreeFile *file = state->tree.files.items[index];
        bool is_kernel =
            next_kernel < selection->kernels.count && selection->kernels.items[next_kernel] == file;
        next_kernel += is_kernel;
        if (is_kernel || (!kind_is_source(file->kind) && file->kind != FILE_FOREIGN) || !file->is_input) {
            LIST_PUSH(&state->arena, &project->kernel_files, file->path);
            state->surroundings = hash_text(state->surroundings, file->path);
        }
        if (file->is_input && (is_kernel || file->kind == FILE_KERNEL))
            LIST_PUSH(&state->arena, &project->kernel_inputs, file->path);
        if (file->is_input)
            LIST_PUSH(&state->arena, &project->inputs, file->path);
    }
}

static bool has_something_to_check(const Project *project, const ProjectOptions *options,
                                   const Coverage *coverage, GError **error)
{
    if (project->units.count > 0 || project->configurations.count > 0 || !options->paths || !*options->paths)
        return true;
    if (coverage->files_failed.count > 0 || coverage->files_incomplete.count > 0) {
        const Gap *gap =
            coverage->files_failed.count ? coverage->files_failed.items : coverage->files_incomplete.items;
        project_fail(error, "nothing could be parsed: %s: %s", gap->span.file, gap->reason);
        return false;
    }
    if (coverage->files_unrelated > 0 || project->kernel_inputs.count > 0)
        return true;
    project_fail(error, "no C, C++ or kernel files in %s%s%s", options->paths[0],
                 options->paths[1] ? " or the other paths" : "",
                 options->excludes && *options->excludes ? ", past the excludes" : "");
    return false;
}

static bool load(Project *project, const ProjectOptions *options, Coverage *coverage, GError **error)
{
    ProjectState *state = project->state;
    if (!tree_find(&state->tree, state->disk, options, error))
        return false;
    Database *database = database_open(state->disk, options, error);
    if (!database)
        return false;
    Selection selection = select_files(state->disk, &state->tree, project->jobs);
    g_autoptr(GArray) hosts = hosts_parse(project, &selection, database, (const char *const *)options->flags);
    for_each_file(state->census, &selection, census_add_setters);
    for_each_file(state->census, &selection, census_add_file);
    for (unsigned index = 0; index < hosts->len; index++)
        adopt_unit(project, g_array_index(hosts, Host, index).parsed.unit);
    configurations_find(project, hosts);
    for (unsigned index = 0; index < hosts->len; index++) {
        add_host(project, &g_array_index(hosts, Host, index), coverage);
        g_ptr_array_unref(g_array_index(hosts, Host, index).flags);
    }
    census_describe(state->census, coverage);
    state->surroundings = hash_number(state->surroundings, state->has_narrow_hosts);
    add_unreadable(state, &selection, coverage);
    coverage->files_unrelated += selection.unrelated;
    list_kernel_files(project, &selection);
    arena_clear(&selection.arena);
    database_free(database);
    if (project->units.count == 0)
        coverage->files += project->kernel_inputs.count;
    return has_something_to_check(project, options, coverage, error);
}

Project *project_load(const ProjectOptions *options, Coverage *coverage, GError **error)
{
    Project *project = g_new0(Project, 1);
    ProjectState *state = project->state = g_new0(ProjectState, 1);
    state->began = g_get_monotonic_time();
    if (!options->no_cache) {
        state->cache = cache_new(options->cache_dir);
        state->scans = scans_load(state->cache, options->paths);
    }
    state->disk = disk_new(options->overlays, state->scans);
    state->census = census_new(state->disk);
    state->parser = parser_new(state->disk, state->cache, options);
    state->surroundings = hash_text(0, path_in(NULL, "."));
    project->jobs = options->jobs ? options->jobs : g_get_num_processors();
    if (load(project, options, coverage, error))
        return project;
    project_free(project);
    return NULL;
}

void project_free(Project *project)
{
    ProjectState *state = project->state;
    parser_free(state->parser);
    for (uint32_t index = 0; index < project->parses.count; index++)
        ir_unit_free(project->parses.items[index]);
    census_free(state->census);
    tree_clear(&state->tree);
    disk_free(state->disk);
    g_clear_pointer(&state->scans, scans_save_and_free);
    g_clear_pointer(&state->cache, cache_free);
    arena_clear(&state->arena);
    g_free(state);
    g_free(project);
}

bool project_excludes(const Project *project, const char *file)
{
    return g_path_is_absolute(file) && tree_excludes(&project->state->tree, file, false);
}

bool project_is_slow(const Project *project)
{
    enum { QUIET_MICROSECONDS = 300000 };
    return g_get_monotonic_time() - project->state->began > QUIET_MICROSECONDS;
}

bool project_may_hold_kernel(const Project *project, const char *file)
{
    return disk_file(project->state->disk, file)->scan.says_kernel;
}

char *project_text(const Project *project, const char *file)
{
    return disk_text(project->state->disk, file);
}

GPtrArray *project_folders(const Project *project)
{
    return disk_folders(project->state->disk);
}

static bool is_tested(Disk *disk, const Scan *scan, const IncludeGraph *graph, const char *flag)
{
    bool tests = scan_tests(scan, flag);
    GHashTableIter headers;
    g_hash_table_iter_init(&headers, graph->reached);
    for (void *path; !tests && g_hash_table_iter_next(&headers, &path, NULL);)
        tests = scan_tests(&disk_file(disk, path)->scan, flag);
    return tests;
}

static GPtrArray *kernel_flags(const Project *project, const ParseRequest *request, const char *const *given)
{
    ProjectState *state = project->state;
    Arena arena = {0};
    Scan scan = scan_text(&arena, arena_strndup(&arena, request->text, request->length));
    GPtrArray *flags = g_ptr_array_new();
    flags_add(flags, given, path_parent(request->file), LANGUAGE_OPENCL);
    // A device's pointers are most likely as wide as its host's.
    if (state->has_narrow_hosts)
        g_ptr_array_add(flags, "--target=spir");
    IncludeGraph graph = includes_follow(state->disk, &state->tree, request->file, &scan, flags);
    // Only a kernel that tests a switch is parsed again for it. A header that it shares with the host may do
    // so.
    for (uint32_t index = project->switches.count; index-- > 0;)
        if (is_tested(state->disk, &scan, &graph, project->switches.items[index]))
            g_ptr_array_insert(flags, 0, (void *)project->switches.items[index]);
    include_graph_clear(&graph);
    g_ptr_array_add(flags, NULL);
    arena_clear(&arena);
    return flags;
}

IrUnit *project_parse_kernel(const Project *project, DependencyLog *dependencies, const char *file,
                             Slice text, const char *const *flags)
{
    ProjectState *state = project->state;
    ParseRequest request = {path_in(NULL, file), LANGUAGE_OPENCL, .text = text.length ? text.text : "",
                            .length = text.length};
    g_autoptr(GPtrArray) harmless = kernel_flags(project, &request, flags);
    request.flags = (const char *const *)harmless->pdata;
    Parsed parsed = parser_recall_or_parse(state->parser, &request);
    if (parsed.unit && parsed.unit->identity)
        dependency_log_observe_kernel(dependencies, request.file, request.flags, parsed.inputs);
    else
        dependency_log_spoil(dependencies);
    return parsed.unit;
}
