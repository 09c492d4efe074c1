#include "kernel/locate/catalogue.h"

#include "base/hash.h"
#include "base/lexer.h"
#include "base/path.h"

struct Catalogue {
    const Project *project;
    GHashTable *mains;
    uint64_t mains_digest;
    Arena arena;
    GHashTable *names; // to Candidates; NULL until it is needed
};

typedef struct {
    Arena *arena;
    GHashTable *names;
    GHashTable *string_files; // the files that kernel strings are written in
    const IrUnit *unit;
} Collector;

static void add(Collector *collector, const char *name, Candidate candidate)
{
    Candidates *all = g_hash_table_lookup(collector->names, name);
    if (!all) {
        all = ARENA_NEW(collector->arena, Candidates);
        g_hash_table_insert(collector->names, (void *)name, all);
    }
    uint32_t last = all->list.count - 1;
    if (all->list.count > 0 && all->list.items[last].file == candidate.file &&
        all->list.items[last].literal == candidate.literal)
        return;
    LIST_PUSH(collector->arena, &all->list, candidate);
    all->digest = candidate.literal ? hash_number(all->digest, collector->unit->identity)
                                    : hash_text(all->digest, candidate.file);
}

// Looks for "kernel ... void NAME (". False where there is none.
static bool scan(Collector *collector, Slice text, Candidate candidate)
{
    if (!memmem(text.text, text.length, "kernel", strlen("kernel")))
        return false;
    Lexer lexer = lexer_new(text);
    bool in_head = false, has_kernel = false;
    int depth = 0;
    for (Lexeme last = {0}, lexeme; (lexeme = lexer_next(&lexer)).kind; last = lexeme) {
        if (lexeme_is(lexeme, "kernel") || lexeme_is(lexeme, "__kernel")) {
            in_head = true;
            depth = 0;
        }
        if (!in_head || lexeme.kind != LEXEME_MARK)
            continue;
        char mark = *lexeme.text.text;
        bool is_name = mark == '(' && depth == 0 && last.kind == LEXEME_NAME &&
                       !lexeme_is(last, "__attribute__") && !lexeme_is(last, "kernel");
        if (is_name) {
            add(collector, slice_name(last.text), candidate);
            has_kernel = true;
        }
        depth += (mark == '(') - (mark == ')');
        in_head = depth > 0 || (depth == 0 && mark == ')');
    }
    return has_kernel;
}

static bool scan_literal(const IrNode *node, void *data)
{
    Collector *collector = data;
    if (node->kind != IR_STRING || !memchr(node->string->bytes, '{', node->string->length))
        return true;
    Slice text = {node->string->bytes, node->string->length};
    if (scan(collector, text, (Candidate){collector->unit->file, node}))
        g_hash_table_add(collector->string_files, (void *)node->span.file);
    return true;
}

static void scan_unit(Collector *collector, const IrUnit *unit)
{
    collector->unit = unit;
    for (uint32_t i = 0; i < unit->globals.count; i++)
        ir_walk(unit->globals.items[i]->initializer, scan_literal, collector);
    for (uint32_t i = 0; i < unit->functions.count; i++)
        ir_walk(unit->functions.items[i]->body, scan_literal, collector);
}

static GHashTable *collect_names(Arena *arena, const Project *project)
{
    g_autoptr(GHashTable) string_files = g_hash_table_new(NULL, NULL);
    Collector collector = {arena, g_hash_table_new(NULL, NULL), string_files};
    for (uint32_t i = 0; i < project->units.count; i++)
        scan_unit(&collector, project->units.items[i]);
    for (uint32_t i = 0; i < project->kernel_files.count; i++) {
        const char *file = project->kernel_files.items[i];
        if (!project_may_hold_kernel(project, file) || g_hash_table_contains(string_files, file))
            continue;
        // Most are not wanted, and need not stay in memory.
        g_autofree char *text = project_text(project, file);
        scan(&collector, (Slice){text, strlen(text)}, (Candidate){file});
    }
    return collector.names;
}

Catalogue *catalogue_new(const Project *project)
{
    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){project, g_hash_table_new(NULL, NULL)};
    for (uint32_t u = 0; u < project->units.count; u++) {
        const IrUnit *unit = project->units.items[u];
        for (uint32_t f = 0; f < unit->functions.count; f++) {
            if (!is_main(unit->functions.items[f]))
                continue;
            g_hash_table_add(catalogue->mains, (void *)unit->file);
            g_hash_table_add(catalogue->mains, (void *)path_parent(unit->file));
            catalogue->mains_digest = hash_text(catalogue->mains_digest, unit->file);
        }
    }
    return catalogue;
}

void catalogue_free(Catalogue *catalogue)
{
    g_hash_table_unref(catalogue->mains);
    g_clear_pointer(&catalogue->names, g_hash_table_unref);
    arena_clear(&catalogue->arena);
    g_free(catalogue);
}

bool catalogue_has_main(const Catalogue *catalogue, const char *path)
{
    return g_hash_table_contains(catalogue->mains, path);
}

uint64_t catalogue_mains_digest(const Catalogue *catalogue)
{
    return catalogue->mains_digest;
}

const Candidates *catalogue_find(Catalogue *catalogue, const char *name)
{
    static const Candidates none;
    if (g_once_init_enter(&catalogue->names))
        g_once_init_leave(&catalogue->names, collect_names(&catalogue->arena, catalogue->project));
    const Candidates *found = g_hash_table_lookup(catalogue->names, name);
    return found ? found : &none;
}

GList *catalogue_names(Catalogue *catalogue)
{
    catalogue_find(catalogue, NULL);
    return g_hash_table_get_keys(catalogue->names);
}

void catalogue_observe(const Catalogue *catalogue, DependencyLog *dependencies)
{
    for (uint32_t i = 0; catalogue->names && i < catalogue->project->kernel_files.count; i++)
        dependency_log_observe(dependencies, catalogue->project->kernel_files.items[i]);
}
