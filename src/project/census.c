#include "project/census.h"

#include "project/discover/calls.h"
#include "project/discover/wrappers.h"

Census *census_new(Disk *disk)
{
    return g_memdup2(&(Census){.disk = disk,
                               .by_path = g_hash_table_new(NULL, NULL),
                               .setters = g_hash_table_new(g_str_hash, g_str_equal)},
                     sizeof(Census));
}

void census_free(Census *census)
{
    g_hash_table_unref(census->by_path);
    g_hash_table_unref(census->setters);
    arena_clear(&census->arena);
    g_free(census);
}

void census_add_setters(Census *census, const TreeFile *file)
{
    const Scan *scan = &disk_file(census->disk, file->path)->scan;
    for (uint32_t i = 0; i < scan->setters.count && file->kind != FILE_FOREIGN; i++)
        g_hash_table_add(census->setters, (void *)scan->setters.items[i]);
}

// With the calls of setters too, where an #if may hide some.
static const Scan *scan_of(Census *census, const TreeFile *file)
{
    const Scan *scan = &disk_file(census->disk, file->path)->scan;
    if (!scan->tested.count || !g_hash_table_size(census->setters) || file->kind == FILE_FOREIGN)
        return scan;
    g_autofree char *text = disk_text(census->disk, file->path);
    if (!may_name_any(text, census->setters))
        return scan;
    Scan *wider = ARENA_NEW(&census->arena, Scan);
    scan_calls(&census->arena, text, census->setters, wider);
    return wider;
}

void census_add_file(Census *census, const TreeFile *file)
{
    const Scan *scan = scan_of(census, file);
    if (!scan->calls.count || g_hash_table_contains(census->by_path, file->path))
        return;
    CountedFile *counted = ARENA_NEW(&census->arena, CountedFile);
    *counted = (CountedFile){file, scan, ARENA_ARRAY(&census->arena, CallState, scan->calls.count)};
    g_hash_table_insert(census->by_path, (void *)file->path, counted);
    LIST_PUSH(&census->arena, &census->files, counted);
}

// The index of the first call at the offset or after it.
static uint32_t first_call_from(const Scan *scan, uint32_t offset)
{
    uint32_t low = 0, high = scan->calls.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (scan->calls.items[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

typedef struct {
    Census *census;
    unsigned newly_read;
} Marking;

static bool mark_calls(const IrNode *node, void *data)
{
    Marking *marking = data;
    bool is_functor_launch =
        node->kind == IR_CONSTRUCT && g_strcmp0(node->type->name, "cl::EnqueueArgs") == 0;
    if (node->kind != IR_CALL && node->kind != IR_UNKNOWN && !is_functor_launch)
        return true;
    Span span = node->kind == IR_CALL ? node->children[0]->span : node->span;
    CallState state = node->kind == IR_UNKNOWN ? CALL_MISREAD : CALL_READ;
    const CountedFile *file = g_hash_table_lookup(marking->census->by_path, span.file);
    for (uint32_t i = file ? first_call_from(file->scan, span.begin) : 0;
         file && i < file->scan->calls.count && file->scan->calls.items[i] < span.end; i++) {
        marking->newly_read += state == CALL_READ && file->states[i] != CALL_READ;
        file->states[i] = MAX(file->states[i], state);
    }
    return true;
}

unsigned census_add_unit(Census *census, const IrUnit *unit)
{
    Marking marking = {census};
    for (uint32_t i = 0; i < unit->named_functions.count; i++)
        if (unit->named_functions.items[i].body)
            ir_walk(unit->named_functions.items[i].body, mark_calls, &marking);
    for (uint32_t i = 0; i < unit->named_vars.count; i++)
        if (unit->named_vars.items[i].initializer)
            ir_walk(unit->named_vars.items[i].initializer, mark_calls, &marking);
    return marking.newly_read;
}

const IfBranch *census_guard_at(Census *census, const char *path, uint32_t offset)
{
    CountedFile *file = g_hash_table_lookup(census->by_path, path);
    if (!file) {
        file = ARENA_NEW(&census->arena, CountedFile);
        file->scan = ARENA_NEW(&census->arena, Scan);
        g_hash_table_insert(census->by_path, (void *)path, file);
    }
    if (!file->text) {
        g_autofree char *text = disk_text(census->disk, path);
        file->text = arena_strndup(&census->arena, text, strlen(text));
        file->guards = guards_read(&census->arena, file->text);
    }
    return guard_at(file->guards, offset);
}

static bool has_call_within(const CountedFile *file, uint32_t begin, uint32_t end, bool is_read)
{
    for (uint32_t i = first_call_from(file->scan, begin);
         i < file->scan->calls.count && file->scan->calls.items[i] < end; i++)
        if ((file->states[i] == CALL_READ) == is_read)
            return true;
    return false;
}

bool census_has_any(const Census *census, Span span, bool is_read)
{
    const CountedFile *file = g_hash_table_lookup(census->by_path, span.file);
    return file && has_call_within(file, span.begin, span.end, is_read);
}

// As `#ifndef GPU_H` does.
static bool guards_whole_file(const CountedFile *file, const IfBranch *guard)
{
    CodeText line = {guard->directive.at + 1, guard->directive.end};
    CodeText next = {file->text + guard->begin, file->text + guard->end};
    return guard == file->guards.items[0] && text_accept(&line, "ifndef") && text_accept(&next, "#") &&
           text_accept(&next, "define");
}

static bool follows_backslash(const char *text, uint32_t offset)
{
    const char *line = memrchr(text, '\n', MIN(offset, strnlen(text, offset)));
    return line && line - text >= 2 && (line[-1] == '\\' || (line[-1] == '\r' && line[-2] == '\\'));
}

// The text is interned, so that equal reasons are equal pointers.
static const char *reason_for(Census *census, const CountedFile *file, uint32_t index)
{
    uint32_t offset = file->scan->calls.items[index];
    if (file->file->kind == FILE_FOREIGN)
        return "cllint does not read this kind of file; use cldiag --run";
    if (file->states[index] == CALL_MISREAD)
        return "the compiler could not make sense of the statement; a header may be missing";
    const IfBranch *guard = census_guard_at(census, file->file->path, offset);
    if (guard && !guards_whole_file(file, guard) && !has_call_within(file, guard->begin, guard->end, true)) {
        enum { LONGEST_QUOTE = 80 };
        bool is_else = guard->earlier &&
                       slice_is(text_peek((CodeText){guard->directive.at + 1, guard->directive.end}), "else");
        const CodeText *line = &(is_else ? guard->earlier : guard)->directive;
        g_autofree char *quote = g_strndup(
            line->at, MIN(MIN(line->end - line->at, LONGEST_QUOTE), (ptrdiff_t)strcspn(line->at, "\r\n/")));
        g_autofree char *reason = g_strdup_printf("'%s' is %s; -D and -U choose another configuration",
                                                  g_strchomp(quote), is_else ? "true" : "false");
        return g_intern_string(reason);
    }
    if (follows_backslash(file->text, offset))
        return "the comment above ends in the byte of a backslash; save the file as UTF-8";
    return "the compiler left the code out: it is in a template that nothing uses, in a macro that drops it, "
           "or "
           "after an error";
}

static void describe_file(Census *census, const CountedFile *file, Coverage *coverage)
{
    const Scan *scan = file->scan;
    for (uint32_t first = 0, end; first < scan->calls.count; first = end) {
        end = first + 1;
        if (file->states[first] == CALL_READ)
            continue;
        const char *reason = reason_for(census, file, first);
        while (end < scan->calls.count && file->states[end] != CALL_READ &&
               reason_for(census, file, end) == reason)
            end++;
        coverage->unread_calls += end - first;
        LIST_PUSH(&coverage->arena, &coverage->unread,
                  (Gap){{file->file->path, scan->calls.items[first], scan->calls.items[end - 1]},
                        arena_printf(&coverage->arena, "%u call%s: %s", end - first,
                                     end - first > 1 ? "s" : "", reason)});
    }
}

static void count_unread_sites(Census *census, const CountedFile *file, Coverage *coverage)
{
    if (!has_call_within(file, 0, UINT32_MAX, false))
        return;
    g_autofree char *text = disk_text(census->disk, file->file->path);
    size_t length = strlen(text);
    for (uint32_t i = 0; i < file->scan->calls.count; i++) {
        if (file->states[i] == CALL_READ)
            continue;
        ApiAction action =
            action_of_call((CodeText){text + MIN(file->scan->calls.items[i], length), text + length});
        coverage->arguments.by_shortfall[SHORTFALL_UNREAD] += action == ACTION_SET_ARG;
        coverage->launches.by_shortfall[SHORTFALL_UNREAD] += action == ACTION_LAUNCH;
    }
}

void census_describe(Census *census, Coverage *coverage)
{
    g_autoptr(GHashTable) failed = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < coverage->files_failed.count; i++)
        g_hash_table_add(failed, (void *)coverage->files_failed.items[i].span.file);
    for (uint32_t i = 0; i < census->files.count; i++) {
        count_unread_sites(census, census->files.items[i], coverage);
        if (!g_hash_table_contains(failed, census->files.items[i]->file->path))
            describe_file(census, census->files.items[i], coverage);
    }
}
