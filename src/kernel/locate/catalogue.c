#include "kernel/locate/catalogue.h"

#include "base/hash.h"
#include "base/lexer.h"
#include "base/path.h"
#include "kernel/locate/pattern.h"
#include "kernel/locate/template.h"

// The places that have one name.
typedef struct {
    const char *name;
    Candidates candidates;
} Entry;

typedef struct {
    GHashTable *by_name;
    LIST(Entry *) entries; // in order of place
} Index;

typedef struct {
    Index kernels;
    Index words; // that a macro's use at file scope is given, or that follow one and "void"
} Names;

struct Catalogue {
    const Project *project;
    GHashTable *mains;
    uint64_t mains_digest;
    Arena arena;
    Names *names; // NULL until it is needed
};

typedef struct {
    Arena *arena;
    Names *names;
    GHashTable *string_files; // the files that kernel strings are written in
    const IrUnit *unit;
} Collector;

static bool same_place(Candidate a, Candidate b)
{
    return a.file == b.file && a.literal == b.literal;
}

static void add(Collector *collector, Index *index, Slice word, Candidate candidate)
{
    const char *name = slice_name(word);
    Entry *entry = g_hash_table_lookup(index->by_name, name);
    if (!entry) {
        entry = arena_copy(collector->arena, &(Entry){name}, sizeof *entry);
        g_hash_table_insert(index->by_name, (void *)name, entry);
        LIST_PUSH(collector->arena, &index->entries, entry);
    }
    Candidates *all = &entry->candidates;
    if (all->list.count > 0 && same_place(all->list.items[all->list.count - 1], candidate))
        return;
    LIST_PUSH(collector->arena, &all->list, candidate);
    all->digest = candidate.literal ? hash_number(all->digest, collector->unit->identity)
                                    : hash_text(all->digest + candidate.is_template, candidate.file);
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
            add(collector, &collector->names->kernels, last.text, candidate);
            has_kernel = true;
        }
        depth += (mark == '(') - (mark == ')');
        in_head = depth > 0 || (depth == 0 && mark == ')');
    }
    return has_kernel;
}

static bool looks_like_macro(Lexeme lexeme)
{
    return lexeme.kind == LEXEME_NAME && g_ascii_isupper(lexeme.text.text[0]) &&
           !g_ascii_islower(lexeme.text.text[lexeme.text.length - 1]);
}

// Looks for "BINARY_OP(add, +)" and "KERNEL void add(", outside functions.
static void scan_macros(Collector *collector, Slice text, Candidate candidate)
{
    Lexer lexer = lexer_new(text);
    int braces = 0, depth = 0;
    bool in_use = false;
    for (Lexeme before = {0}, last = {0}, lexeme; (lexeme = lexer_next(&lexer)).kind;
         before = last, last = lexeme) {
        if (lexer.in_directive)
            continue;
        // Each branch of an #if may open the same function, which still closes at the start of a line.
        braces += lexeme_is(lexeme, "{") - (braces > 0 && lexeme_is(lexeme, "}"));
        if (lexeme_is(lexeme, "}") && lexeme.text.text > text.text && lexeme.text.text[-1] == '\n')
            braces = 0;
        if (braces > 0)
            continue;
        if (lexeme_is(lexeme, "(") && depth++ == 0)
            in_use = looks_like_macro(last);
        depth -= depth > 0 && lexeme_is(lexeme, ")");
        if (lexeme.kind == LEXEME_NAME &&
            (depth ? in_use
                   : lexeme_is(last, "void") && (looks_like_macro(before) || lexeme_is(before, ")"))))
            add(collector, &collector->names->words, lexeme.text, candidate);
    }
}

static bool scan_literal(const IrNode *node, void *data)
{
    Collector *collector = data;
    if (node->kind != IR_STRING || !memchr(node->string->bytes, '{', node->string->length))
        return true;
    Slice text = {node->string->bytes, node->string->length};
    if (scan(collector, text, (Candidate){collector->unit->file, node})) {
        g_hash_table_add(collector->string_files, (void *)node->span.file);
        scan_macros(collector, text, (Candidate){collector->unit->file, node});
    }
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

static Names *collect_names(Arena *arena, const Project *project)
{
    g_autoptr(GHashTable) string_files = g_hash_table_new(NULL, NULL);
    Names names = {{g_hash_table_new(NULL, NULL)}, {g_hash_table_new(NULL, NULL)}};
    Collector collector = {arena, arena_copy(arena, &names, sizeof names), string_files};
    for (uint32_t i = 0; i < project->units.count; i++)
        scan_unit(&collector, project->units.items[i]);
    for (uint32_t i = 0; i < project->kernel_files.count; i++) {
        const char *file = project->kernel_files.items[i];
        bool is_kernel_file = g_str_has_suffix(file, ".cl");
        if ((!is_kernel_file && !project_may_hold_kernel(project, file)) ||
            g_hash_table_contains(string_files, file))
            continue;
        // Most are not wanted, and need not stay in memory.
        g_autofree char *text = project_text(project, file);
        if (scan(&collector, (Slice){text, strlen(text)},
                 (Candidate){file, .is_template = template_fill(text)}) ||
            is_kernel_file)
            scan_macros(&collector, (Slice){text, strlen(text)}, (Candidate){file});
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
    if (catalogue->names) {
        g_hash_table_unref(catalogue->names->kernels.by_name);
        g_hash_table_unref(catalogue->names->words.by_name);
    }
    arena_clear(&catalogue->arena);
    g_free(catalogue);
}

bool catalogue_has_main(const Catalogue *catalogue, const char *path)
{
    return g_hash_table_contains(catalogue->mains, path);
}

bool catalogue_has_nearer_main(const Catalogue *catalogue, const char *file, const char *host)
{
    const char *branch = file;
    while (path_parent(branch) != branch && !path_is_within(host, path_parent(branch)))
        branch = path_parent(branch);
    GHashTableIter mains;
    g_hash_table_iter_init(&mains, catalogue->mains);
    for (void *path; g_hash_table_iter_next(&mains, &path, NULL);)
        if (path_is_within(path, branch))
            return true;
    return false;
}

uint64_t catalogue_mains_digest(const Catalogue *catalogue)
{
    return catalogue->mains_digest;
}

static const Names *names_of(Catalogue *catalogue)
{
    if (g_once_init_enter(&catalogue->names))
        g_once_init_leave(&catalogue->names, collect_names(&catalogue->arena, catalogue->project));
    return catalogue->names;
}

// The entry may be NULL.
static void add_entry(Candidates *all, Arena *arena, const Entry *entry)
{
    for (uint32_t i = 0; entry && i < entry->candidates.list.count; i++) {
        uint32_t same = 0;
        while (same < all->list.count && !same_place(all->list.items[same], entry->candidates.list.items[i]))
            same++;
        if (same == all->list.count)
            LIST_PUSH(arena, &all->list, entry->candidates.list.items[i]);
    }
    if (entry)
        all->digest = hash_number(hash_text(all->digest, entry->name), entry->candidates.digest);
}

// A macro may paste a name together, so the longest run of its words that one is given stands for it.
static void add_made_by_macros(Candidates *all, Arena *arena, const Index *words, const char *name)
{
    size_t whole = strlen(name);
    for (size_t length = whole; length > 1 && !all->list.count; length--)
        for (const char *part = name; part + length <= name + whole; part++)
            if ((part == name || part[-1] == '_') && (!part[length] || part[length] == '_'))
                add_entry(all, arena, g_hash_table_lookup(words->by_name, slice_name((Slice){part, length})));
}

Candidates catalogue_find(Catalogue *catalogue, Arena *arena, const char *name)
{
    const Names *names = names_of(catalogue);
    Candidates all = {0};
    add_entry(&all, arena, g_hash_table_lookup(names->kernels.by_name, name));
    add_entry(&all, arena, g_hash_table_lookup(names->words.by_name, name));
    for (uint32_t i = 0; !pattern_is_known(name) && i < names->kernels.entries.count; i++)
        if (pattern_matches(name, names->kernels.entries.items[i]->name))
            add_entry(&all, arena, names->kernels.entries.items[i]);
    for (uint32_t i = 0; !pattern_is_known(name) && i < names->words.entries.count; i++)
        if (pattern_matches(name, names->words.entries.items[i]->name))
            add_entry(&all, arena, names->words.entries.items[i]);
    add_made_by_macros(&all, arena, &names->words, name);
    return all;
}

GList *catalogue_names(Catalogue *catalogue)
{
    return g_hash_table_get_keys(names_of(catalogue)->kernels.by_name);
}

void catalogue_observe(const Catalogue *catalogue, DependencyLog *dependencies)
{
    for (uint32_t i = 0; catalogue->names && i < catalogue->project->kernel_files.count; i++)
        dependency_log_observe(dependencies, catalogue->project->kernel_files.items[i]);
}
