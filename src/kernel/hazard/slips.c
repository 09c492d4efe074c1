// Looks for what is wrong with a kernel's text in any launch, and compiles all the same.
#include "kernel/hazard/inspection.h"
#include "query/syntax.h"

typedef struct {
    Arena *arena;
    const IrFunction *kernel;
    const Compilation *compilation;
    GHashTable *functions; // that have been read
    Hazards slips;
} Reader;

static void add_slip(Reader *reader, Span span, const IrNode *node, const char *problem)
{
    Party place = {{listing_origin(reader->compilation->listing, span)}, node};
    if (!compilation_in_doubtful_branch(reader->compilation, span) &&
        !compilation_doubt(reader->compilation, span))
        LIST_PUSH(reader->arena, &reader->slips, (Hazard){HAZARD_SLIP, place, .name = problem});
}

// The kernel's parameter that a pointer is, or is an offset from; else NULL.
static const IrVar *parameter_behind(const Reader *reader, const IrNode *pointer)
{
    while (pointer->kind == IR_BINARY && pointer->op == OP_ADD)
        pointer = pointer->children[0];
    return pointer->kind == IR_VAR && pointer->var->owner == reader->kernel &&
                   pointer->var->storage == STORAGE_PARAMETER
               ? pointer->var
               : NULL;
}

// Drivers give a __local argument the alignment of a word at least, and more only where its type asks for it.
static void check_cast(Reader *reader, const IrNode *cast)
{
    const IrVar *bytes =
        cast->type->kind == TYPE_POINTER ? parameter_behind(reader, cast->children[0]) : NULL;
    if (!bytes || bytes->type->kind != TYPE_POINTER || bytes->type->target->space != SPACE_LOCAL ||
        bytes->type->target->size != 1 || cast->type->target->alignment <= sizeof(int32_t))
        return;
    for (uint32_t i = 0; i < reader->slips.count; i++)
        if (reader->slips.items[i].var == bytes)
            return;
    const Listing *listing = reader->compilation->listing;
    LIST_PUSH(reader->arena, &reader->slips,
              (Hazard){HAZARD_LOOSE_BYTES,
                       {{listing_origin(listing, cast->span)}, cast},
                       .name = bytes->name,
                       .cause = listing_origin(listing, bytes->span),
                       .var = bytes,
                       .alignment = cast->type->target->alignment});
}

static bool find_effect(const IrNode *node, void *found)
{
    *(bool *)found |=
        is_update(node) || node->kind == IR_CALL || node->kind == IR_UNKNOWN || node->type->kind == TYPE_VOID;
    return true;
}

static bool is_comma(const IrNode *node)
{
    return node && node->kind == IR_BINARY && node->op == OP_COMMA;
}

static bool repeats(const IrNode *list, const IrNode *last)
{
    return is_comma(list) ? repeats(list->children[0], last) && repeats(list->children[1], last)
                          : same_expression(list, last);
}

// `(1, 2, 3, 4)` is 4, and `a[i, j]` is `a[j]`.
static void check_comma(Reader *reader, const IrNode *parent, const IrNode *child)
{
    const IrNode *list = ir_without_casts(child);
    const IrType *wanted = parent->kind == IR_DECLARE ? parent->var->type : parent->type;
    bool has_effect = false, is_vector = wanted->kind == TYPE_VECTOR || child->type->kind == TYPE_VECTOR;
    if (!is_comma(list) || list->type->kind == TYPE_VECTOR || parent->kind == IR_CAST || is_comma(parent) ||
        !(is_vector || parent->kind == IR_INDEX))
        return;
    ir_walk(list->children[0], find_effect, &has_effect);
    if (!has_effect && !(is_vector && repeats(list, list->children[1])))
        add_slip(reader, list->span, list,
                 parent->kind == IR_INDEX ? "only the last of these indexes counts: the commas are operators"
                                          : "this is no vector, but its last value in every component: the "
                                            "commas are operators");
}

// What a conversion of printf() takes, where the argument is not that.
static const char *conversion_problem(Arena *arena, char conversion, uint64_t lanes, const IrType *type)
{
    uint64_t given = type->kind == TYPE_VECTOR ? type->count : 0;
    IrTypeKind kind = given ? type->target->kind : type->kind;
    if (kind == TYPE_UNKNOWN)
        return NULL;
    if (given != lanes)
        return lanes ? arena_printf(arena, "a vector of %" G_GUINT64_FORMAT, lanes) : "a scalar";
    if (strchr("diouxXc", conversion) && kind == TYPE_FLOAT)
        return "an integer";
    if (strchr("fFeEgGaA", conversion) && kind != TYPE_FLOAT)
        return "a floating-point number";
    return conversion == 's' && kind != TYPE_POINTER && kind != TYPE_ARRAY ? "a string" : NULL;
}

static void check_printf(Reader *reader, const IrNode *call)
{
    const IrNode *format = ir_without_casts(ir_child(call, 1));
    uint32_t next = 2;
    for (const char *at = format && format->kind == IR_STRING ? format->string->bytes : "";
         (at = strchr(at, '%'));) {
        const char *start = at++;
        at += strspn(at, "-+ #0123456789.");
        char *after = (char *)at;
        uint64_t lanes = *at == 'v' ? g_ascii_strtoull(at + 1, &after, 10) : 0;
        at = after + strspn(after, "hl");
        if (*at == '%') {
            at++;
            continue;
        }
        if (!*at || !strchr("diouxXcfFeEgGaAsp", *at))
            return;
        int length = (int)(++at - start);
        const IrNode *argument = ir_child(call, next++);
        if (!argument) {
            add_slip(reader, call->span, call,
                     arena_printf(reader->arena, "printf has no argument for '%.*s'", length, start));
            return;
        }
        while (argument->kind == IR_CAST && argument->is_implicit)
            argument = argument->children[0];
        const char *due = conversion_problem(reader->arena, at[-1], lanes, argument->type);
        if (due)
            add_slip(reader, argument->span, argument,
                     arena_printf(reader->arena, "'%.*s' prints %s, but this is of type '%s'", length, start,
                                  due, argument->type->spelling));
        else if (at[-1] == 's' && parameter_behind(reader, argument))
            add_slip(reader, argument->span, argument,
                     "'%s' prints only literal strings, and this is a buffer");
    }
}

static bool read_node(const IrNode *node, void *data)
{
    Reader *reader = data;
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    if (node->kind == IR_CAST)
        check_cast(reader, node);
    for (uint32_t i = 0; i < node->count; i++)
        if (node->children[i])
            check_comma(reader, node, node->children[i]);
    if (!callee)
        return true;
    callee = kernel_definition(reader->compilation->unit, callee);
    if (!callee->body && g_str_equal(callee->name, "printf"))
        check_printf(reader, node);
    if (g_hash_table_size(reader->functions) < IR_MAX_DEPTH &&
        g_hash_table_add(reader->functions, (void *)callee))
        ir_walk(callee->body, read_node, reader);
    return true;
}

static bool is_any(const Token *token, const void *unused)
{
    (void)unused;
    return token;
}

Hazards find_slips(Arena *arena, const Signature *signature)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    Reader reader = {arena, signature->function, signature->usage->compilation, functions};
    const IrFunction *kernel = signature->function;
    ir_walk(kernel->body, read_node, &reader);
    for (uint32_t i = 0; i < signature->param_count && reader.compilation->is_given_whole; i++) {
        const IrType *type = signature->params[i].kind == PARAM_VALUE ? signature->params[i].data : NULL;
        if (type && type->kind == TYPE_FLOAT && type->size == 2 &&
            !outline_find(&reader.compilation->outline, g_intern_string("cl_khr_fp16"), is_any, NULL))
            add_slip(&reader, kernel->vars[i]->span, NULL,
                     "a 'half' is passed by value, which needs the extension cl_khr_fp16");
    }
    return reader.slips;
}
