// Switches may exclude each other in ways that no #if shows. So a file only ever gets the fewest switches
// that lead to one branch, and one configuration joins several such choices only where no file tests two of
// them.
#include "project/configurations.h"

#include "project/census.h"
#include "project/flags/includes.h"
#include "project/flags/macros.h"

enum {
    MOST_CONFIGURATIONS = 8,
    // Other files that test the switches are parsed again too, this many and one more for each call to gain.
    // Past that they are left out of the configuration, since their structs may differ in it.
    SPARE_FILES = 8,
    // All further configurations together may cost as much as the first, and this much more. A file costs its
    // bytes, those of the user's headers, and something for the system's.
    SPARE_COST = 2 << 20,
    COST_OF_C = 16 << 10,
    COST_OF_CXX = 128 << 10,
};

// The calls that the same switches lead to.
typedef struct {
    Switches switches;
    LIST(Span) calls;
    uint32_t reach; // those calls, and the ones that only some of the switches lead to
    bool is_tried;
} Choice;

typedef struct {
    const Choice *choice; // NULL where the host stays as it is
    bool is_left_out;
} Role;

typedef struct {
    Project *project;
    Census *census;
    const GArray *hosts;
    Arena arena;
    LIST(Choice *) choices;
    uint64_t budget;
    Role *wanted;        // for each host, by the choice that is being weighed
    GHashTable *readers; // the path of a file to the index, from 1, of the first host that read it
} Planner;

static const Host *host_at(const Planner *p, unsigned index)
{
    return &g_array_index(p->hosts, Host, index);
}

static const Host *reader_of(const Planner *p, const char *path)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(p->readers, path));
    return number ? host_at(p, number - 1) : NULL;
}

static uint64_t cost_of(const Planner *p, const Host *host)
{
    uint64_t cost = disk_file(p->census->disk, host->file->path)->size +
                    (host->language == LANGUAGE_CXX ? COST_OF_CXX : COST_OF_C);
    for (uint32_t i = 0; i < host->parsed.headers.count; i++)
        if (!is_opencl_header(host->parsed.headers.items[i]))
            cost += disk_file(p->census->disk, host->parsed.headers.items[i])->size;
    return cost;
}

static void find_readers(Planner *p)
{
    for (unsigned index = p->hosts->len; index-- > 0;) {
        const Parsed *parsed = &host_at(p, index)->parsed;
        for (uint32_t i = 0; i < parsed->headers.count; i++)
            g_hash_table_insert(p->readers, (void *)parsed->headers.items[i], GUINT_TO_POINTER(index + 1));
    }
    for (unsigned index = 0; index < p->hosts->len; index++)
        if (host_at(p, index)->parsed.unit)
            g_hash_table_insert(p->readers, (void *)host_at(p, index)->file->path,
                                GUINT_TO_POINTER(index + 1));
}

static Choice *choice_of(Planner *p, Switches switches)
{
    for (uint32_t i = 0; i < p->choices.count; i++)
        if (p->choices.items[i]->switches.count == switches.count &&
            switches_include(p->choices.items[i]->switches, switches))
            return p->choices.items[i];
    Choice *choice = arena_copy(&p->arena, &(Choice){switches}, sizeof *choice);
    LIST_PUSH(&p->arena, &p->choices, choice);
    return choice;
}

// Drops the switches that the host has already. False where the user or the build decided otherwise.
static bool suits_host(Switches *switches, const Host *host)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < switches->count; i++) {
        const char *flag = switches->items[i], *given = NULL;
        for (char **each = (char **)host->flags->pdata; *each; each++)
            given = flag_sets_macro(*each, flag + 2) ? *each : given;
        if (given && given != flag &&
            (flag[1] != 'D' || strchr(flag, '=') || given[1] != 'D' || g_str_has_suffix(given, "=0")))
            return false;
        if (!given)
            switches->items[kept++] = flag;
    }
    switches->count = kept;
    return !kept || !host->is_configured;
}

// A branch with a call that was read has its switches on, by some #define.
static void drop_switches_that_are_on(Planner *p, const char *path, const IfBranch *guard, Switches *switches)
{
    while (guard && !census_has_any(p->census, (Span){path, guard->begin, guard->end}, true))
        guard = guard->outer;
    Switches on;
    guard_switches(&p->arena, guard, &on);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < switches->count; i++)
        if (!switches_include(on, (Switches){&switches->items[i], 1}))
            switches->items[kept++] = switches->items[i];
    switches->count = kept;
}

// A call that no switch hides is most likely in a template.
static Choice *choice_for(Planner *p, const char *path, const IfBranch *guard, const Host *host)
{
    Switches switches;
    if (!guard_switches(&p->arena, guard, &switches))
        return NULL;
    drop_switches_that_are_on(p, path, guard, &switches);
    if (!suits_host(&switches, host))
        return NULL;
    if (switches.count == 0 && host->language == LANGUAGE_CXX)
        LIST_PUSH(&p->arena, &switches, g_intern_string(READ_TEMPLATES_FLAG));
    return switches.count ? choice_of(p, switches) : NULL;
}

static void add_choices(Planner *p, const CountedFile *file)
{
    const char *path = file->file->path;
    const Host *host = reader_of(p, path);
    const IfBranch *solved = &(IfBranch){0};
    Choice *choice = NULL;
    for (uint32_t i = 0; host && i < file->scan->calls.count; i++) {
        if (file->states[i] != CALL_UNREAD)
            continue;
        uint32_t offset = file->scan->calls.items[i];
        const IfBranch *guard = census_guard_at(p->census, path, offset);
        if (guard != solved)
            choice = choice_for(p, path, solved = guard, host);
        if (choice)
            LIST_PUSH(&p->arena, &choice->calls, (Span){path, offset, offset + 1});
    }
}

// Keeps only the calls that are still unread.
static void refresh(const Planner *p, Choice *choice)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < choice->calls.count; i++)
        if (census_has_any(p->census, choice->calls.items[i], false))
            choice->calls.items[kept++] = choice->calls.items[i];
    choice->calls.count = kept;
}

// Only calls in the same file count, since the others may be left out of its configuration.
static void measure_reach(const Planner *p, Choice *choice)
{
    choice->reach = 0;
    for (uint32_t i = 0; choice->calls.count && i < p->choices.count; i++) {
        const Choice *lesser = p->choices.items[i];
        if (lesser->calls.count && lesser->calls.items[0].file == choice->calls.items[0].file &&
            switches_include(choice->switches, lesser->switches))
            choice->reach += lesser->calls.count;
    }
}

static int most_calls_first(const void *first, const void *second)
{
    const Choice *a = *(Choice *const *)first, *b = *(Choice *const *)second;
    if (a->reach != b->reach || !a->reach)
        return (a->reach < b->reach) - (a->reach > b->reach);
    int order = strcmp(a->calls.items[0].file, b->calls.items[0].file);
    return order ? order : (int)a->calls.items[0].begin - (int)b->calls.items[0].begin;
}

static bool file_tests(const Planner *p, const char *path, Switches switches)
{
    for (uint32_t i = 0; i < switches.count; i++)
        if (scan_tests(&disk_file(p->census->disk, path)->scan, switches.items[i]))
            return true;
    return false;
}

// `verdicts` remembers the answer for each header.
static bool host_tests(const Planner *p, const Host *host, Switches switches, GHashTable *verdicts)
{
    for (uint32_t i = 0; i < host->parsed.headers.count; i++) {
        const char *header = host->parsed.headers.items[i];
        if (!g_hash_table_contains(verdicts, header))
            g_hash_table_insert(verdicts, (void *)header, GINT_TO_POINTER(file_tests(p, header, switches)));
        if (g_hash_table_lookup(verdicts, header))
            return true;
    }
    return file_tests(p, host->file->path, switches);
}

// Gives roles to the hosts that the choice concerns, unless one has a role already, or they cost too much.
static bool assign_roles(Planner *p, const Choice *choice, Role *roles)
{
    g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
    Role *wanted = memset(p->wanted, 0, p->hosts->len * sizeof *wanted);
    for (uint32_t i = 0; i < choice->calls.count; i++)
        wanted[reader_of(p, choice->calls.items[i].file) - host_at(p, 0)].choice = choice;
    unsigned others = 0;
    uint64_t cost = 0;
    for (unsigned i = 0; i < p->hosts->len; i++) {
        if (!wanted[i].choice && host_at(p, i)->parsed.unit &&
            host_tests(p, host_at(p, i), choice->switches, verdicts))
            wanted[i] = (Role){choice, ++others > SPARE_FILES + choice->calls.count};
        if (wanted[i].choice && roles[i].choice)
            return false;
        cost += wanted[i].choice && !wanted[i].is_left_out ? cost_of(p, host_at(p, i)) : 0;
    }
    if (cost > p->budget)
        return false;
    p->budget -= cost;
    for (unsigned i = 0; i < p->hosts->len; i++)
        roles[i] = wanted[i].choice ? wanted[i] : roles[i];
    return true;
}

// An #error says that the switches make no sense. But code for OpenCL may just lack its generated settings.
static bool is_refused(const IrUnit *variant, const IrUnit *first, Switches switches)
{
    int more = 0;
    bool lacks_header = false;
    for (uint32_t i = 0; i < variant->errors.count; i++) {
        more += variant->errors.items[i].is_directive;
        lacks_header |= variant->errors.items[i].is_missing_header;
    }
    for (uint32_t i = 0; i < first->errors.count; i++)
        more -= first->errors.items[i].is_directive;
    return more > 0 &&
           !(lacks_header && switches.count == 1 && g_str_has_suffix(switches.items[0], "_OPENCL"));
}

static GArray *parse_variants(const Planner *p, const Role *roles)
{
    GArray *variants = g_array_new(FALSE, FALSE, sizeof(Host));
    for (unsigned i = 0; i < p->hosts->len; i++) {
        if (!roles[i].choice || roles[i].is_left_out)
            continue;
        Host variant = *host_at(p, i);
        variant.flags = g_ptr_array_copy(variant.flags, NULL, NULL);
        for (uint32_t k = 0; k < roles[i].choice->switches.count; k++)
            g_ptr_array_insert(variant.flags, (int)variant.flags->len - 1,
                               (void *)roles[i].choice->switches.items[k]);
        g_array_append_val(variants, variant);
    }
    hosts_parse_again(p->project, variants);
    return variants;
}

static void add_new(Arena *arena, Switches *all, const char *flag)
{
    if (!switches_include(*all, (Switches){&flag, 1}))
        LIST_PUSH(arena, all, flag);
}

static void add_configuration(Planner *p, const Role *roles)
{
    ProjectState *state = p->project->state;
    g_autoptr(GArray) variants = parse_variants(p, roles);
    Configuration configuration = {0};
    unsigned gained = 0;
    for (unsigned i = 0, next = 0; i < p->hosts->len; i++) {
        IrUnit *unit = host_at(p, i)->parsed.unit;
        if (roles[i].is_left_out || !unit)
            continue;
        if (roles[i].choice) {
            Host *variant = &g_array_index(variants, Host, next++);
            g_ptr_array_unref(variant->flags);
            if (!variant->parsed.unit)
                continue;
            LIST_PUSH(&state->arena, &p->project->parses, variant->parsed.unit);
            if (is_refused(variant->parsed.unit, unit, roles[i].choice->switches))
                continue;
            unit = variant->parsed.unit;
            state->is_unsure |= !unit->identity;
            gained += census_add_unit(p->census, unit);
            for (uint32_t k = 0; k < roles[i].choice->switches.count; k++)
                add_new(&state->arena, &configuration.switches, roles[i].choice->switches.items[k]);
        }
        LIST_PUSH(&state->arena, &configuration.units, unit);
    }
    if (gained)
        LIST_PUSH(&state->arena, &p->project->configurations, configuration);
}

// False where no choice is left.
static bool try_choices(Planner *p)
{
    for (uint32_t i = 0; i < p->choices.count; i++)
        refresh(p, p->choices.items[i]);
    for (uint32_t i = 0; i < p->choices.count; i++)
        measure_reach(p, p->choices.items[i]);
    qsort(p->choices.items, p->choices.count, sizeof(Choice *), most_calls_first);
    Role *roles = ARENA_ARRAY(&p->arena, Role, p->hosts->len);
    bool has_any = false;
    for (uint32_t i = 0; i < p->choices.count; i++) {
        Choice *choice = p->choices.items[i];
        // Templates have a configuration to themselves, since no #if tells which findings are theirs.
        bool is_alone = g_str_equal(choice->switches.items[0], READ_TEMPLATES_FLAG);
        if (choice->is_tried || !choice->calls.count || (is_alone && has_any) ||
            !assign_roles(p, choice, roles))
            continue;
        has_any = choice->is_tried = true;
        if (is_alone)
            break;
    }
    if (has_any)
        add_configuration(p, roles);
    return has_any;
}

void configurations_find(Project *project, const GArray *hosts)
{
    g_autoptr(GHashTable) readers = g_hash_table_new(NULL, NULL);
    Planner p = {project, project->state->census, hosts, .readers = readers};
    p.wanted = ARENA_ARRAY(&p.arena, Role, hosts->len);
    find_readers(&p);
    for (uint32_t i = 0; i < p.census->files.count; i++)
        add_choices(&p, p.census->files.items[i]);
    p.budget = SPARE_COST;
    for (unsigned i = 0; p.choices.count && i < hosts->len; i++)
        p.budget += cost_of(&p, host_at(&p, i));
    for (unsigned round = 0; p.choices.count && round < MOST_CONFIGURATIONS && try_choices(&p);)
        round++;
    arena_clear(&p.arena);
}

Project project_configured(const Project *project, const Configuration *configuration)
{
    Project configured = *project;
    configured.first = project;
    configured.units = configuration->units;
    configured.switches = configuration->switches;
    return configured;
}

// `needed` leads to one place. Its switches are `ours` too where one of the configuration's is among them.
static void sort_switches(const Project *project, Arena *arena, Switches needed, Switches *ours,
                          Switches *others)
{
    bool is_ours = false;
    for (uint32_t i = 0; i < needed.count; i++)
        is_ours |= switches_include(project->switches, (Switches){&needed.items[i], 1});
    for (uint32_t i = 0; i < needed.count; i++)
        if (is_ours || !macro_turns_opencl_on(needed.items[i] + 2))
            add_new(arena, is_ours ? ours : others, needed.items[i]);
}

const char *project_switches_behind(const Project *project, Arena *arena, const Span *places, uint32_t count)
{
    Switches ours = {0}, others = {0};
    for (uint32_t i = 0; i < count; i++) {
        Switches needed;
        if (!places[i].file || path_kind(places[i].file) == FILE_KERNEL)
            continue;
        guard_switches(arena, census_guard_at(project->state->census, places[i].file, places[i].begin),
                       &needed);
        sort_switches(project, arena, needed, &ours, &others);
    }
    const char *templates = g_intern_string(READ_TEMPLATES_FLAG);
    if (!ours.count)
        return project->switches.count == 1 && project->switches.items[0] == templates ? "" : NULL;
    const char *names = "";
    for (uint32_t i = 0; i < ours.count; i++)
        if (ours.items[i][1] == 'D' && switches_include(project->switches, (Switches){&ours.items[i], 1}))
            names = arena_printf(arena, "%s%s%s", names, *names ? " " : "", ours.items[i]);
    return switches_include(ours, others) ? names : NULL;
}
