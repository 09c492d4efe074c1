#include "cllint/annotations.h"

#include "base/hash.h"
#include "query/syntax.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <CL/cl.h>

struct Annotator {
    Arena *arena, scratch;
    Annotations *annotations;
    GHashTable *seen; // hashes of the annotations, and of what they were made from
    KernelLibrary *kernels;
    Sources *sources;
    Observer next;
};

Annotator *annotator_new(Arena *arena, Annotations *annotations)
{
    Annotator *annotator = g_new0(Annotator, 1);
    *annotator = (Annotator){arena, .annotations = annotations, .seen = g_hash_table_new(NULL, NULL)};
    return annotator;
}

void annotator_free(Annotator *annotator)
{
    g_hash_table_unref(annotator->seen);
    g_free(annotator);
}

static bool is_new(Annotator *annotator, uint64_t hash)
{
    return g_hash_table_add(annotator->seen, (void *)(uintptr_t)hash);
}

static uint64_t hash_span(uint64_t hash, Span span)
{
    return hash_mix(hash_mix(hash, (uintptr_t)span.file), (uint64_t)span.begin << 32 | span.end);
}

void annotator_add(Annotator *annotator, Annotation a)
{
    uint64_t hash = hash_span(hash_span(hash_span(a.kind, a.span), a.target), a.via);
    if (!a.span.file ||
        !is_new(annotator, hash_text(hash_text(hash_text(hash, a.text), a.kernel), a.program)))
        return;
    a.text = g_intern_string(a.text);
    a.kernel = g_intern_string(a.kernel);
    a.program = g_intern_string(a.program);
    LIST_PUSH(annotator->arena, annotator->annotations, a);
}

char *declaration_text(Arena *arena, const char *type, const char *name)
{
    g_autoptr(GString) text = g_string_new(type);
    g_string_replace(text, "__private ", "", 0);
    g_string_replace(text, "__private", "", 0);
    g_strchomp(text->str);
    return arena_printf(arena, "%s%s%s", text->str, g_str_has_suffix(text->str, "*") ? "" : " ", name);
}

static const char *kernel_declaration(Arena *arena, const IrFunction *kernel)
{
    enum { WIDEST_LINE = 60 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        g_string_append_printf(
            text, "%s%s", i ? ", " : "",
            declaration_text(arena, kernel->vars[i]->type->spelling, kernel->vars[i]->name));
    bool is_long = text->len > WIDEST_LINE;
    if (is_long)
        g_string_replace(text, ", ", ",\n    ", 0);
    return arena_printf(arena, "__kernel void %s(%s%s)", kernel->name, is_long ? "\n    " : "", text->str);
}

static void add_kernel(Annotator *annotator, const Site *site, const Object *program,
                       const IrFunction *kernel, Span span)
{
    const char *holder = program ? program->name : NULL;
    for (; site; site = site->caller) {
        Span file = {site->span.file};
        if (is_new(annotator, hash_span(hash_mix((uintptr_t)kernel, (uintptr_t)holder), file)))
            annotator_add(annotator, (Annotation){span, file, .kind = ANNOTATION_KERNEL,
                                                  kernel_declaration(&annotator->scratch, kernel),
                                                  kernel->name, holder});
    }
}

static void note_build(Annotator *annotator, const Call *call)
{
    const Object *program = call_handle(call, ROLE_PROGRAM);
    const Recipe *recipe = program ? program_recipe_after(program, call) : NULL;
    const Compilation *compilation = recipe ? recipe_compilation(annotator->kernels, recipe) : NULL;
    for (uint32_t i = 0; compilation && compilation->unit && i < compilation->unit->functions.count; i++) {
        const IrFunction *function = compilation->unit->functions.items[i];
        if (function->is_kernel)
            add_kernel(annotator, call->site, program, function,
                       listing_origin(compilation->listing, function->span));
    }
}

static void note_name(Annotator *annotator, const Call *call)
{
    const Argument *name = call_argument(call, ROLE_NAME);
    const Binding *binding = kernel_binding(annotator->kernels, call);
    const Signature *signature = binding->signature;
    Annotation annotation = {name->span, signature ? signature->span : (Span){0}, .kind = ANNOTATION_NAME,
                             signature ? NULL : binding->reason, binding->name};
    annotator_add(annotator, annotation);
    // The literal may stand in a table, far from the call.
    const Text *text = name->texts[0];
    if (text && text->count == 1 && text->pieces[0].literal && !text->pieces[0].literal->span.in_macro) {
        annotation.span = text->pieces[0].literal->span;
        annotator_add(annotator, annotation);
    }
    if (signature)
        add_kernel(annotator, call->site, call_handle(call, ROLE_PROGRAM), signature->function,
                   signature->span);
}

static const char *size_text(RuleContext *ctx, const Memory *memory)
{
    if (memory->kind != MEMORY_IMAGE) {
        const char *written = number_text(ctx->arena, memory->size) ? NULL : spelling(ctx, memory->size_node);
        return written ? arena_printf(ctx->arena, "%s bytes", written) : bytes_phrase(ctx, memory->size);
    }
    const Image *image = &memory->image;
    uint32_t dimensions = image->type == CL_MEM_OBJECT_IMAGE3D   ? 3
                          : image->type == CL_MEM_OBJECT_IMAGE2D ? 2
                                                                 : 1;
    const char *pixels = sizes_phrase(ctx, (Number[]){image->width, image->height, image->depth}, dimensions);
    return arena_printf(ctx->arena, "%s pixels", pixels ? pixels : "an unknown number of");
}

static const char *memory_text(RuleContext *ctx, const Memory *memory)
{
#define FLAG(name) {name, #name}
    static const struct {
        uint64_t bit;
        const char *name;
    } flags[] = {FLAG(CL_MEM_READ_WRITE),   FLAG(CL_MEM_WRITE_ONLY),     FLAG(CL_MEM_READ_ONLY),
                 FLAG(CL_MEM_USE_HOST_PTR), FLAG(CL_MEM_ALLOC_HOST_PTR), FLAG(CL_MEM_COPY_HOST_PTR)};
#undef FLAG
    const char *text = size_text(ctx, memory);
    const char *separator = ", ";
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        if (memory->flags & flags[i].bit) {
            text = arena_printf(ctx->arena, "%s%s%s", text, separator, flags[i].name);
            separator = " | ";
        }
    }
    return text;
}

// The call that led to `made`, in the nearest function that also led to `site`.
static Span way_to(const Site *made, const Site *site)
{
    for (const Site *outer = made; outer; outer = outer->caller)
        for (const Site *user = site; user; user = user->caller)
            if (user->function == outer->function)
                return outer == made ? (Span){0} : outer->span;
    return (Span){0};
}

static void note_handle(Annotator *annotator, const Call *call, int index)
{
    const Argument *argument = &call->arguments[index];
    const IrNode *node = argument->node;
    bool is_kernel_argument = call->function->roles[index] == ROLE_ARG_VALUE;
    const Object *object = value_object(is_kernel_argument ? argument_item(argument, 0) : argument->value);
    if (!node || !object || !object->made)
        return;
    Number size = object->kind == HANDLE_MEM ? object->memory->size : number_of(0);
    uint64_t hash =
        hash_mix(hash_mix(hash_mix(call->site->place, index), object->made->place), size.constant);
    if (!is_new(annotator, hash) && !size.sum)
        return;
    RuleContext ctx = {.sources = annotator->sources, .arena = &annotator->scratch};
    const char *kernel = object->kind == HANDLE_KERNEL ? object->kernel->name : NULL;
    const char *text = kernel ? kernel_phrase(&ctx, object->kernel) : object_phrase(&ctx, object);
    if (object->kind == HANDLE_MEM)
        text = arena_printf(ctx.arena, "%s: %s", text, memory_text(&ctx, object->memory));
    Annotation annotation = {
        node->span, object->made->span, way_to(object->made, call->site), ANNOTATION_HANDLE, text, kernel};
    if (!node->span.in_macro)
        annotator_add(annotator, annotation);
    annotation.span = call->spelled;
    if (is_kernel_argument && !call->spelled.in_macro)
        annotator_add(annotator, annotation);
    const IrNode *holder = ir_without_casts(addressed(node) ? addressed(node) : node);
    if (holder->kind == IR_VAR && !holder->var->span.in_macro) {
        annotation.span = holder->var->span;
        annotator_add(annotator, annotation);
    }
}

static void note_launch(Annotator *annotator, const Call *call)
{
    RuleContext ctx = {.sources = annotator->sources, .arena = &annotator->scratch};
    const Kernel *kernel = launched_kernel(call);
    Launch launch = launch_of(call, kernel);
    const char *global = launch.dimensions ? sizes_phrase(&ctx, launch.global, launch.dimensions) : NULL;
    const char *local = value_is_null(call_value(call, ROLE_LOCAL_SIZE)) ? "chosen by the driver"
                        : launch.dimensions ? sizes_phrase(&ctx, launch.local, launch.dimensions)
                                            : NULL;
    Annotation annotation = {call->site->span, .kind = ANNOTATION_LAUNCH,
                             arena_printf(ctx.arena, "global size: %s\nlocal size: %s",
                                          global ? global : "unknown", local ? local : "unknown"),
                             kernel ? kernel->name : NULL};
    if (kernel && kernel->signature)
        annotation.target = kernel->signature->span;
    annotator_add(annotator, annotation);
    annotation.span = call->spelled;
    annotator_add(annotator, annotation);
}

static void note_call(Annotator *annotator, const Call *call)
{
    const ApiFunction *function = call->function;
    for (int i = 0; function->roles[i]; i++)
        note_handle(annotator, call, i);
    if (function->action == ACTION_BUILD)
        note_build(annotator, call);
    else if (function->id == API_clCreateKernel)
        note_name(annotator, call);
    else if (function->action == ACTION_LAUNCH)
        note_launch(annotator, call);
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    const Signature *signature = kernel ? kernel->kernel->signature : NULL;
    if (signature)
        add_kernel(annotator, call->site, kernel->kernel->program, signature->function, signature->span);
}

static void observe(void *data, const Model *model, const Step *step)
{
    Annotator *annotator = data;
    annotator->next.observe(annotator->next.data, model, step);
    if (step->kind != STEP_CALL || step->is_aftermath || step->call->status != 0)
        return;
    note_call(annotator, step->call);
    arena_clear(&annotator->scratch);
}

Observer annotator_observer(Annotator *annotator, KernelLibrary *kernels, Sources *sources, Observer next)
{
    annotator->sources = sources;
    annotator->kernels = kernels;
    annotator->next = next;
    return (Observer){observe, annotator};
}
