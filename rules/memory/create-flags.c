// create-flags: flags that exclude each other, disagree with the host pointer, or are wrongly joined.
#include "model/memory.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>
#include <string.h>

typedef struct {
    uint64_t first, second;
    const char *first_name, *second_name;
} Clash;

#define CLASH(first, second) {first, second, #first, #second}

static const Clash memory_clashes[] = {
    CLASH(CL_MEM_READ_WRITE, CL_MEM_READ_ONLY),
    CLASH(CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY),
    CLASH(CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY),
    CLASH(CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR),
    CLASH(CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR),
    CLASH(CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY),
    CLASH(CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS),
    CLASH(CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS),
    {0},
};

static const Clash map_clashes[] = {
    CLASH(CL_MAP_READ, CL_MAP_WRITE_INVALIDATE_REGION),
    CLASH(CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION),
    {0},
};

// The parent's flag, and the one that its sub-buffer then cannot have.
static const Clash parent_clashes[] = {
    CLASH(CL_MEM_READ_ONLY, CL_MEM_READ_WRITE),
    CLASH(CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY),
    CLASH(CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE),
    CLASH(CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY),
    CLASH(CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY),
    CLASH(CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY),
    CLASH(CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY),
    CLASH(CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY),
    {0},
};

static const Clash *find_clash(const Clash *table, uint64_t first, uint64_t second)
{
    while (table->first && !((first & table->first) && (second & table->second)))
        table++;
    return table->first ? table : NULL;
}

static bool is_not_constant(const IrNode *node)
{
    return node->kind != IR_INT && node->kind != IR_BINARY && node->kind != IR_CAST;
}

static const IrNode *wrong_operator(const IrNode *node)
{
    node = ir_without_casts(node);
    if (!node || node->kind != IR_BINARY)
        return NULL;
    if (node->op == OP_BIT_OR) {
        const IrNode *left = wrong_operator(node->children[0]);
        return left ? left : wrong_operator(node->children[1]);
    }
    bool joins = node->op == OP_BIT_AND || node->op == OP_OR || node->op == OP_AND;
    return joins && !find_where(node, is_not_constant) ? node : NULL;
}

static bool check_operator(RuleContext *ctx, const Argument *flags)
{
    const IrNode *node = wrong_operator(flags->value.origin);
    const char *text = spelling(ctx, node);
    if (!text || !g_str_has_prefix(text + strspn(text, "( "), "CL_"))
        return false;
    const char *written = node->op == OP_BIT_AND ? "&" : node->op == OP_OR ? "||" : "&&";
    Diagnostic *d = report(ctx, node->span, "flags are joined with '%s', where '|' is meant", written);
    label(d, "this is %d", node->op != OP_BIT_AND);
    g_auto(GStrv) parts = g_strsplit(text, written, -1);
    g_autofree char *mended = g_strjoinv("|", parts);
    fix_replace(unsafe_fix(d, "join them with '|'"), node->span, "%s", mended);
    return true;
}

static bool check_clash(RuleContext *ctx, const Argument *flags, const Clash *table, uint64_t bits)
{
    const Clash *clash = find_clash(table, bits, bits);
    if (!clash)
        return false;
    Diagnostic *d =
        report(ctx, flags->span, "%s and %s exclude each other", clash->first_name, clash->second_name);
    if (clash->first == CL_MEM_READ_ONLY && table == memory_clashes)
        remark(d, "for both kinds of access, use CL_MEM_READ_WRITE");
    remark_fails_with(d, CL_INVALID_VALUE);
    return true;
}

// For a sub-buffer, or an image that is made from another object.
static void check_child(RuleContext *ctx, const Object *parent, const char *noun, const Argument *flags,
                        uint64_t bits)
{
    const Clash *clash = parent ? find_clash(parent_clashes, parent->memory->flags, bits) : NULL;
    Diagnostic *d = NULL;
    if (bits & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)) {
        d = report(ctx, flags->span, "%s takes no CL_MEM_*_HOST_PTR flag: it shares its parent's memory",
                   noun);
    } else if (clash) {
        d = report(ctx, flags->span, "%s cannot be %s, since its parent is %s", noun, clash->second_name,
                   clash->first_name);
        note_made(ctx, d, parent);
    }
    remark_fails_with(d, CL_INVALID_VALUE);
    if (flags->node)
        fix_replace(unsafe_fix(d, "inherit the parent's flags"), flags->node->span, "0");
}

// The driver will read the whole size from the pointer, for each caller of a helper that has the flags.
static bool can_copy_in(const Call *call, const Argument *flags, const Argument *host)
{
    const Site *site = flags->node && host->node ? site_spelling(call->site, flags->span) : NULL;
    return site && holds_node(site->node, host->node) && !find_kind(flags->node, IR_CONDITIONAL) &&
           !find_kind(host->node, IR_CONDITIONAL) &&
           !number_exceeds(call_number(call, ROLE_SIZE), value_room(host->value));
}

static void check_pointer(RuleContext *ctx, const Call *call, const Argument *flags, const Argument *host,
                          uint64_t bits)
{
    bool wants_pointer = bits & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    Diagnostic *d = NULL;
    if (wants_pointer && value_is_null(host->value)) {
        d = report(ctx, flags->span, "%s needs a host pointer, but it is NULL",
                   bits & CL_MEM_USE_HOST_PTR ? "CL_MEM_USE_HOST_PTR" : "CL_MEM_COPY_HOST_PTR");
        remark(d, "drop the flag, or use CL_MEM_ALLOC_HOST_PTR to have the driver allocate host memory");
    } else if (!wants_pointer && value_is_address(host->value)) {
        d = report(ctx, flags->span,
                   "a host pointer is given with neither CL_MEM_COPY_HOST_PTR nor CL_MEM_USE_HOST_PTR");
        if (can_copy_in(call, flags, host))
            fix_replace(unsafe_fix(d, "copy the data in"), span_after(flags->node->span),
                        " | CL_MEM_COPY_HOST_PTR");
    }
    remark_fails_with(d, CL_INVALID_HOST_PTR);
}

// The two families share their bits, so the call may succeed, and do something else.
static bool check_family(RuleContext *ctx, const Argument *flags, const char *wrong, const char *right)
{
    const char *text = spelling(ctx, flags->value.origin);
    if (!text || !g_str_has_prefix(text, wrong))
        return false;
    Diagnostic *d = report_as(ctx, SEVERITY_WARNING, flags->span,
                              "%s* flags are given where %s* flags are due", wrong, right);
    remark(d, "the same bits mean other things here");
    return true;
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Argument *memory = call_argument(call, ROLE_MEM_FLAGS), *map = call_argument(call, ROLE_MAP_FLAGS);
    const Argument *flags = memory ? memory : map ? map : call_argument(call, ROLE_QUEUE_FLAGS);
    int64_t bits;
    if (!flags || check_operator(ctx, flags) || !value_constant(flags->value, &bits))
        return;
    if (map && !check_family(ctx, map, "CL_MEM_", "CL_MAP_"))
        check_clash(ctx, map, map_clashes, bits);
    if (!memory || check_family(ctx, memory, "CL_MAP_", "CL_MEM_") ||
        check_clash(ctx, memory, memory_clashes, bits))
        return;
    const Object *parent = memory_describe(call).parent;
    if (call->function->id == API_clCreateSubBuffer)
        check_child(ctx, parent, "a sub-buffer", memory, bits);
    else if (parent)
        check_child(ctx, parent, "this image", memory, bits);
    else if (call_argument(call, ROLE_HOST_PTR))
        check_pointer(ctx, call, memory, call_argument(call, ROLE_HOST_PTR), bits);
}

const Rule rule_create_flags = {
    {"create-flags", "memory", SEVERITY_ERROR,
     "Memory flags that exclude each other or disagree with the host pointer", .runs_live = true},
    .on_call = on_call,
};
