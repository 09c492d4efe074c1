#include "link/linker.h"

#include "base/path.h"
#include "query/types.h"

typedef struct {
    const void *definition; // an IrFunction or an IrVar
    const IrUnit *unit;
    Span span;
} Symbol;

typedef LIST(Symbol) Symbols;

// A use of a name that several units define.
typedef struct {
    const Symbols *symbols;
    const IrFunction *declaration; // NULL for a variable
} Reference;

typedef struct {
    bool has_main;
    const IrUnit *home;
    LIST(const IrUnit *) uses; // wherever the path began
    LIST(Reference) references;
} Module;

struct Linker {
    Arena arena;
    GHashTable *functions, *variables, *overrides; // link to Symbols
    GHashTable *constructors;                      // a class's name to Symbols
    GHashTable *modules;                           // by unit
};

static Module *module_of(const Linker *linker, const IrUnit *unit)
{
    return g_hash_table_lookup(linker->modules, unit);
}

bool linker_has_main(const Linker *linker, const IrUnit *unit)
{
    return module_of(linker, unit)->has_main;
}

void linker_set_home(Linker *linker, const IrUnit *unit, const IrUnit *home)
{
    module_of(linker, unit)->home = home;
}

static const Symbols *symbols_in(GHashTable *table, const char *name)
{
    static const Symbols none;
    const Symbols *symbols = g_hash_table_lookup(table, name);
    return symbols ? symbols : &none;
}

static void add_symbol(Linker *linker, GHashTable *table, const char *name, Symbol symbol)
{
    Symbols *symbols = g_hash_table_lookup(table, name);
    if (!symbols) {
        symbols = ARENA_NEW(&linker->arena, Symbols);
        g_hash_table_insert(table, (void *)name, symbols);
    }
    LIST_PUSH(&linker->arena, symbols, symbol);
}

static void add_definitions(Linker *linker, const IrUnit *unit)
{
    Module *module = arena_copy(&linker->arena, &(Module){.home = unit}, sizeof *module);
    g_hash_table_insert(linker->modules, (void *)unit, module);
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const IrFunction *function = unit->functions.items[i];
        Symbol symbol = {function, unit, function->span};
        module->has_main |= is_main(function);
        if (!function->is_internal)
            add_symbol(linker, linker->functions, function->link, symbol);
        if (function->kind == FUNCTION_CONSTRUCTOR && ir_class_of(function))
            add_symbol(linker, linker->constructors, ir_class_of(function)->name, symbol);
        if (function->overrides)
            add_symbol(linker, linker->overrides, function->overrides, symbol);
    }
    for (uint32_t i = 0; i < unit->globals.count; i++) {
        const IrVar *var = unit->globals.items[i];
        if (var->storage == STORAGE_EXTERN)
            add_symbol(linker, linker->variables, var->link, (Symbol){var, unit, var->span});
    }
}

// These three give the definitions that a name may have beyond the one that it comes with.
static const Symbols *definitions_of(const Linker *linker, const IrFunction *function)
{
    return symbols_in(linker->functions, function->body || function->is_internal ? NULL : function->link);
}

static const Symbols *definitions_of_var(const Linker *linker, const IrVar *var)
{
    return symbols_in(linker->variables,
                      var->is_defined || var->storage != STORAGE_EXTERN ? NULL : var->link);
}

static const Symbols *overrides_of(const Linker *linker, const IrFunction *function)
{
    return symbols_in(linker->overrides, function->is_virtual ? topmost_link(function) : NULL);
}

// Another unit's copy of a header's constructor is no part of this one's program.
static bool constructs(const Symbol *constructor, const IrType *class, const IrUnit *from)
{
    return derives_from(class, ir_class_of(constructor->definition)) &&
           (constructor->unit == from || constructor->span.file == constructor->unit->file);
}

typedef struct {
    Linker *linker;
    Module *module;
    GHashTable *used; // the module's `uses`, and its own unit
} Binder;

static void add_use(Binder *binder, const IrUnit *unit)
{
    if (g_hash_table_add(binder->used, (void *)unit))
        LIST_PUSH(&binder->linker->arena, &binder->module->uses, unit);
}

static void add_uses(Binder *binder, const Symbols *symbols)
{
    for (uint32_t i = 0; i < symbols->count; i++)
        add_use(binder, symbols->items[i].unit);
}

static void add_reference(Binder *binder, Reference reference)
{
    const Symbols *symbols = reference.symbols;
    if (symbols->count == 1 && !linker_has_main(binder->linker, symbols->items[0].unit))
        add_uses(binder, symbols);
    else if (symbols->count > 0)
        LIST_PUSH(&binder->linker->arena, &binder->module->references, reference);
}

static void add_references(Linker *linker, const IrUnit *unit)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_hash_table_add(used, (void *)unit);
    Binder binder = {linker, module_of(linker, unit), used};
    for (uint32_t i = 0; i < unit->named_functions.count; i++) {
        const IrFunction *function = &unit->named_functions.items[i];
        if (function->is_library)
            continue;
        add_uses(&binder, overrides_of(linker, function));
        if (function->is_virtual)
            add_uses(&binder, definitions_of(linker, function));
        add_reference(&binder, (Reference){definitions_of(linker, function), function});
    }
    for (uint32_t i = 0; i < unit->named_vars.count; i++)
        add_reference(&binder, (Reference){definitions_of_var(linker, &unit->named_vars.items[i])});
    for (uint32_t i = 0; i < unit->named_types.count; i++) {
        const IrType *type = &unit->named_types.items[i];
        const Symbols *constructors = symbols_in(linker->constructors, type->name);
        for (uint32_t k = 0; k < constructors->count; k++)
            if (constructs(&constructors->items[k], type, unit))
                add_use(&binder, constructors->items[k].unit);
    }
}

Linker *linker_new(const Project *project)
{
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){.functions = g_hash_table_new(NULL, NULL),
                       .variables = g_hash_table_new(NULL, NULL),
                       .overrides = g_hash_table_new(NULL, NULL),
                       .constructors = g_hash_table_new(NULL, NULL),
                       .modules = g_hash_table_new(NULL, NULL)};
    for (uint32_t i = 0; i < project->units.count; i++)
        add_definitions(linker, project->units.items[i]);
    for (uint32_t i = 0; i < project->units.count; i++)
        add_references(linker, project->units.items[i]);
    return linker;
}

void linker_free(Linker *linker)
{
    g_hash_table_unref(linker->functions);
    g_hash_table_unref(linker->variables);
    g_hash_table_unref(linker->overrides);
    g_hash_table_unref(linker->constructors);
    g_hash_table_unref(linker->modules);
    arena_clear(&linker->arena);
    g_free(linker);
}

// The folders that two units share; a unit is nearer still to itself.
static uint64_t nearness(const IrUnit *a, const IrUnit *b)
{
    return a == b ? UINT16_MAX : path_shared_depth(a->file, b->file);
}

// Two programs may each have a struct of one name.
static bool are_strangers(const IrType *a, const IrType *b)
{
    while (a->target && b->target) {
        a = a->target;
        b = b->target;
    }
    return a->field_count && b->field_count && a->span.file != b->span.file;
}

static bool fits(const IrFunction *definition, const IrFunction *declaration)
{
    for (uint32_t i = 0; i < MIN(definition->param_count, declaration->param_count); i++)
        if (are_strangers(definition->vars[i]->type, declaration->vars[i]->type))
            return false;
    return !are_strangers(definition->result, declaration->result);
}

static uint64_t rank_of(const Symbol *symbol, Reference reference, const IrUnit *from, const IrUnit *home)
{
    if (symbol->unit == from)
        return UINT64_MAX;
    uint64_t is_fitting = !reference.declaration || fits(symbol->definition, reference.declaration);
    return is_fitting << 32 | nearness(symbol->unit, home) << 16 | nearness(symbol->unit, from);
}

static const Symbol *nearest(const Linker *linker, Reference reference, const IrUnit *from,
                             const IrUnit *home)
{
    const Symbol *best = NULL;
    uint64_t best_rank = 0;
    bool is_tied = false, in_program = linker_has_main(linker, home);
    for (uint32_t i = 0; i < reference.symbols->count; i++) {
        const Symbol *symbol = &reference.symbols->items[i];
        if (in_program && symbol->unit != home && linker_has_main(linker, symbol->unit))
            continue;
        uint64_t rank = rank_of(symbol, reference, from, home);
        if (!best || rank > best_rank) {
            best = symbol;
            best_rank = rank;
            is_tied = false;
        } else if (rank == best_rank) {
            // One header that several units include is one definition.
            is_tied |= !span_equal(symbol->span, best->span);
        }
    }
    return is_tied ? NULL : best;
}

static const void *resolve(const Linker *linker, Reference reference, const IrUnit *from, const IrUnit *entry)
{
    const Symbol *symbol = nearest(linker, reference, from, module_of(linker, entry)->home);
    return symbol ? symbol->definition : NULL;
}

const IrFunction *linker_function(const Linker *linker, const IrFunction *function, const IrUnit *from,
                                  const IrUnit *entry)
{
    if (function->body)
        return function;
    return resolve(linker, (Reference){definitions_of(linker, function), function}, from, entry);
}

const IrVar *linker_variable(const Linker *linker, const IrVar *var, const IrUnit *from, const IrUnit *entry)
{
    if (var->is_defined || var->storage != STORAGE_EXTERN)
        return var;
    return resolve(linker, (Reference){definitions_of_var(linker, var)}, from, entry);
}

static void append_definitions(GPtrArray *definitions, const Symbols *symbols)
{
    for (uint32_t i = 0; i < symbols->count; i++)
        g_ptr_array_add(definitions, (void *)symbols->items[i].definition);
}

GPtrArray *linker_candidates(const Linker *linker, const IrFunction *function)
{
    GPtrArray *definitions = g_ptr_array_new();
    if (function->body)
        g_ptr_array_add(definitions, (void *)function);
    append_definitions(definitions, definitions_of(linker, function));
    append_definitions(definitions, overrides_of(linker, function));
    return definitions;
}

GPtrArray *linker_constructors(const Linker *linker, const IrType *class, const IrUnit *from)
{
    const Symbols *symbols = symbols_in(linker->constructors, class->name);
    GPtrArray *constructors = g_ptr_array_new();
    for (uint32_t i = 0; i < symbols->count; i++)
        if (constructs(&symbols->items[i], class, from))
            g_ptr_array_add(constructors, (void *)symbols->items[i].definition);
    return constructors;
}

void linker_add_uses(const Linker *linker, const IrUnit *unit, const IrUnit *entry, GPtrArray *uses)
{
    const Module *module = module_of(linker, unit);
    for (uint32_t i = 0; i < module->uses.count; i++)
        g_ptr_array_add(uses, (void *)module->uses.items[i]);
    for (uint32_t i = 0; i < module->references.count; i++) {
        Reference reference = module->references.items[i];
        const Symbol *symbol = entry ? nearest(linker, reference, unit, entry) : NULL;
        if (entry)
            g_ptr_array_add(uses, symbol ? (void *)symbol->unit : NULL);
        for (uint32_t k = 0; !entry && k < reference.symbols->count; k++)
            g_ptr_array_add(uses, (void *)reference.symbols->items[k].unit);
    }
}
