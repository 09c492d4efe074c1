// Renders the program, works out what only the whole of it tells, and lays out the plan.
#include "base/embedded.h"
#include "sanitizer/rewriter/rewriter.h"

extern const EmbeddedFile sanitizer_checks[];

enum { LARGEST_CELL = 16 };

typedef LIST(PlanKernel) PlanKernels;

static void spread(const Usage *usage)
{
    for (uint32_t i = 0; i < usage->sources.count; i++) {
        Usage *source = usage->sources.items[i];
        if (source->is_written >= usage->is_written && (source->sizes | usage->sizes) == source->sizes)
            continue;
        source->is_written |= usage->is_written;
        source->sizes |= usage->sizes;
        spread(source);
    }
}

static void describe_objects(Rewriter *r)
{
    for (uint32_t i = 0; i < r->objects.count; i++)
        if (r->objects.items[i].variable)
            add_source(r, &r->loose, &r->objects.items[i].variable->usage);
    for (uint32_t i = 0; i < r->usages.count; i++)
        spread(r->usages.items[i]);
    for (uint32_t i = 0; i < r->objects.count; i++) {
        Object *object = &r->objects.items[i];
        Usage usage = object->variable ? object->variable->usage : (Usage){0};
        object->plan.is_written = usage.is_written;
        object->plan.cell_shift = __builtin_ctz(usage.sizes | LARGEST_CELL);
    }
}

// What the kernel and all that it calls do.
static Function gather(const Rewriter *r, uint32_t kernel)
{
    Function sum = {0};
    for (uint32_t i = 0; i < r->function_list.count; i++) {
        const Function *function = r->function_list.items[i];
        for (uint32_t j = 0; j < function->users.count; j++) {
            if (function->users.items[j] != kernel)
                continue;
            sum.searches |= function->searches;
            sum.writes_unseen |= function->writes_unseen;
            sum.is_predicated |= function->is_predicated;
            sum.limit = sum.limit ? sum.limit : function->limit;
        }
    }
    return sum;
}

static void define(GString *header, const char *name, uint32_t index, uint32_t value)
{
    g_string_append_printf(header, "#define CLDIAG_%s_%u %u\n", name, index, value);
}

static PlanKernel describe_kernel(Rewriter *r, const Function *function, GString *header,
                                  uint32_t *first_cells)
{
    Function sum = gather(r, function->kernel);
    if (r->checks & CHECK_RACES && r->has_atomic_ordering)
        sum.limit = "races are not checked, since its atomics may order other accesses";
    else if (r->checks & CHECK_RACES && r->has_subgroup_barriers)
        sum.limit = "races within a work-group are not checked, since it has sub-group barriers";
    else if (sum.writes_unseen && !sum.limit)
        sum.limit = "what its assembly does with pointers is not checked";
    PlanKernel kernel = {add_text(r, cursor_name(function->definition->cursor)),
                         sum.limit ? add_text(r, sum.limit) : 0,
                         function->params.count ? function->params.items[0]->object - 1 : 0,
                         function->params.count,
                         .searches = sum.searches,
                         .writes_unseen = sum.writes_unseen};
    uint32_t regions = 0;
    bool has_local = false;
    for (uint32_t i = 0; i < r->objects.count; i++) {
        const Object *object = &r->objects.items[i];
        if (!object->variable || object->variable->function != function)
            continue;
        bool is_local = object->plan.space == MEMORY_LOCAL;
        has_local |= is_local;
        regions += is_local || object->plan.kind == OBJECT_POINTER;
        if (is_local && object->plan.kind == OBJECT_VARIABLE) {
            first_cells[i] = kernel.local_cells;
            kernel.local_cells +=
                (type_size(object->variable->declaration->type) >> object->plan.cell_shift) + 1;
        }
    }
    define(header, "SEARCHES", function->kernel, sum.searches ? regions : 0);
    define(header, "MEETS", function->kernel, has_local || sum.is_predicated);
    return kernel;
}

static uint32_t scratch_size(uint32_t largest_access)
{
    enum { WIDEST_TYPE = 128 };
    return (largest_access + WIDEST_TYPE - 1) / WIDEST_TYPE * WIDEST_TYPE;
}

static void define_constants(Rewriter *r, const Plan *plan, bool searches, GString *header)
{
#define SHARED(name) {#name, name}
    const uint32_t *largest = r->largest_access;
    const struct {
        const char *name;
        uint32_t value;
    } constants[] = {
        {"RACES", (r->checks & CHECK_RACES) != 0},
        {"UNINITIALIZED", (r->checks & CHECK_UNINITIALIZED) != 0},
        {"HAS_GENERIC", r->uses_generic},
        {"SEARCHES", searches},
        {"FOLLOWS_PRIVATE", r->has_flagged_arrays && !r->loses_private_pointers},
        {"WITHIN_GROUPS", !r->has_subgroup_barriers && !r->has_atomic_ordering},
        {"BETWEEN_GROUPS", !r->has_atomic_ordering},
        {"SCRATCH_SIZE", plan->scratch_size},
        {"STORED_SIZE",
         MAX(MAX(largest[MEMORY_GLOBAL], largest[MEMORY_GENERIC]), MAX(largest[MEMORY_LOCAL], 1))},
        {"LOCAL_SCRATCH_SIZE", MAX(largest[MEMORY_LOCAL], 1)},
        {"PRIVATE_SCRATCH_SIZE", MAX(largest[MEMORY_PRIVATE], 1)},
        {"PRIVATE_ALIGNMENT", MIN(1u << g_bit_storage(largest[MEMORY_PRIVATE]) >> 1, 128)},
        {"CONSTANT_SCRATCH_SIZE", largest[MEMORY_CONSTANT]},
        SHARED(REPORT_ENTRIES),
        SHARED(REPORT_SCRATCH_OFFSET),
        SHARED(ENTRY_KIND_BITS),
        SHARED(ITEM_BITS),
        SHARED(NO_OBJECT),
        SHARED(FIRST_SVM),
        SHARED(MEMORY_GLOBAL),
        SHARED(MEMORY_LOCAL),
        SHARED(MEMORY_CONSTANT),
        SHARED(MEMORY_PRIVATE),
        SHARED(MEMORY_GENERIC),
        SHARED(FAULT_OUTSIDE),
        SHARED(FAULT_INDEX),
        SHARED(FAULT_COORDINATE),
        SHARED(FAULT_MISALIGNED),
        SHARED(FAULT_RACE),
        SHARED(FAULT_DIVERGENCE),
        SHARED(FAULT_UNINITIALIZED),
        SHARED(FAULT_NOT_FINITE),
        SHARED(LIMIT_BARRIERS),
        SHARED(LIMIT_GROUPS),
        SHARED(NAMELESS_RACE),
    };
#undef SHARED
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        g_string_append_printf(header, "#define CLDIAG_%s %u\n", constants[i].name, constants[i].value);
}

// Each kernel is built by itself, with CLDIAG_KERNEL as its index.
static GString *render_program(Rewriter *r)
{
    GString *text = g_string_new(NULL);
    uint32_t copied = 0;
    FOR_EACH_CHILD (node, r->root) {
        if (!function_of(r, node))
            continue;
        if (node->begin < copied) {
            refuse(r, node, "it declares two functions in one declaration");
            break;
        }
        g_string_append_len(text, r->text + copied, node->begin - copied);
        const Function *function = function_of(r, node);
        if (function->definition == node) {
            g_string_append(text, "\n#if 0");
            for (uint32_t i = 0; i < function->users.count; i++)
                g_string_append_printf(text, " || CLDIAG_KERNEL == %u", function->users.items[i]);
            g_string_append_printf(text, "\n%s\n#endif\n", render_function(r, node));
        } else {
            g_string_append(text, render_function(r, node));
        }
        copied = node->end;
    }
    return g_string_append(text, r->text + copied);
}

static void add_user(Rewriter *r, Function *function, uint32_t kernel)
{
    if (function->users.count && function->users.items[function->users.count - 1] == kernel)
        return;
    LIST_PUSH(&r->arena, &function->users, kernel);
    for (uint32_t i = 0; i < function->callees.count; i++)
        add_user(r, function->callees.items[i], kernel);
}

// A kernel's parameters are neighbours among the objects.
static void number_kernels(Rewriter *r)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->function_list.count; i++) {
        Function *function = r->function_list.items[i];
        if (!function->is_kernel)
            continue;
        add_user(r, function, function->kernel = count++);
        for (uint32_t j = 0; j < function->params.count; j++)
            object_of(r, function->params.items[j]);
    }
}

static void complete_plan(Rewriter *r, Plan *plan, PlanKernels *kernels, const GString *program)
{
    describe_objects(r);
    g_autoptr(GString) source = g_string_new(NULL);
    uint32_t *first_cells = ARENA_ARRAY(&r->arena, uint32_t, r->objects.count + 1);
    bool searches = false;
    for (uint32_t i = 0; i < r->function_list.count; i++) {
        searches |= r->function_list.items[i]->searches;
        if (r->function_list.items[i]->is_kernel)
            LIST_PUSH(&r->arena, kernels, describe_kernel(r, r->function_list.items[i], source, first_cells));
    }
    for (uint32_t i = 0; i < r->objects.count; i++) {
        define(source, "SHIFT", i, r->objects.items[i].plan.cell_shift);
        define(source, "CELL", i, first_cells[i]);
    }
    plan->scratch_size =
        scratch_size(MAX(r->largest_access[MEMORY_GLOBAL], r->largest_access[MEMORY_GENERIC]));
    r->uses_generic = strstr(program->str, "(__generic char *)");
    define_constants(r, plan, searches, source);
    for (const EmbeddedFile *file = sanitizer_checks; file->name; file++)
        g_string_append(source, file->text);
    g_string_append(source, program->str);
    plan->source = add_text(r, source->str);
    plan->kernel_count = kernels->count;
    plan->object_count = r->objects.count;
    plan->site_count = r->sites.count;
}

GByteArray *write_plan(Rewriter *r)
{
    Plan plan = {0};
    PlanKernels kernels = {0};
    add_text(r, "");
    if (!r->refusal) {
        LIST_PUSH(&r->arena, &r->sites, (PlanSite){0});
        index_program(r);
        number_kernels(r);
        find_divergence(r);
        g_autoptr(GString) program = render_program(r);
        if (!r->refusal)
            complete_plan(r, &plan, &kernels, program);
    }
    if (r->refusal)
        plan = (Plan){add_text(r, r->refusal), {.begin = r->refused->begin, .end = r->refused->end}};
    plan.text_size = r->texts->len;

    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)&plan, sizeof plan);
    for (uint32_t i = 0; i < plan.kernel_count; i++)
        g_byte_array_append(bytes, (const guint8 *)&kernels.items[i], sizeof(PlanKernel));
    for (uint32_t i = 0; i < plan.object_count; i++)
        g_byte_array_append(bytes, (const guint8 *)&r->objects.items[i].plan, sizeof(PlanObject));
    for (uint32_t i = 0; i < plan.site_count; i++)
        g_byte_array_append(bytes, (const guint8 *)&r->sites.items[i], sizeof(PlanSite));
    return g_byte_array_append(bytes, (const guint8 *)r->texts->str, r->texts->len);
}
