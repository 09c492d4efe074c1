// info-buffer: a result of any length goes into too small a buffer, or counts and bytes are mixed up.
#include "query/syntax.h"
#include "query/types.h"
#include "rules/api/info_call.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

enum {
    ENOUGH_ENTRIES = 4, // for platforms or devices
    TOO_SHORT_FOR_A_NAME = 16,
    ENOUGH_FOR_A_VENDOR = 64,
    ENOUGH_FOR_A_NAME = 128,
    ENOUGH_IN_PRACTICE = 32 << 10, // for a log or a list of extensions
};

// The call that gave the number through the parameter in this role, or NULL.
static const IrNode *answered_by(Number number, ApiRole role)
{
    const Atom *atom = number_atom(number);
    const IrNode *node = atom && atom->kind == ATOM_SYMBOL ? atom->tag : NULL;
    return api_argument(node, role) ? node : NULL;
}

static bool compares(const IrNode *node, const void *number)
{
    for (int i = 0; is_comparison(node) && i < 2; i++)
        if (same_expression(node->children[i], number) &&
            ir_without_casts(node->children[!i])->kind != IR_VAR && !is_zero(node->children[!i]))
            return true;
    return false;
}

// Whether the function may have made sure that the number is small enough.
static bool is_bounded(const Site *site, const Argument *number)
{
    return !holds_node(site->node, number->node) || find_node(site->function->body, compares, number->node);
}

static bool asks_size_of(const IrNode *node, const void *name)
{
    const IrNode *size_out = api_argument(node, ROLE_INFO_SIZE_OUT);
    return size_out && !is_zero(size_out) && is_zero(api_argument(node, ROLE_INFO_VALUE)) &&
           same_expression(api_argument(node, ROLE_INFO_NAME), name);
}

// A function that asks for the size may use a fixed buffer where the answer fits.
static bool asks_size(const Site *site)
{
    const IrNode *name = api_argument(site->node, ROLE_INFO_NAME);
    return name && find_node(site->function->body, asks_size_of, name);
}

// Whether no driver is known to come near the size. Only what a compiler gives has no bound at all.
static bool is_ample_for(const InfoQuery *query, int64_t size)
{
    if (query->length == LENGTH_ANY)
        return size >= ENOUGH_IN_PRACTICE && !g_str_has_prefix(query->name, "CL_PROGRAM_");
    return query->class != INFO_TEXT ||
           size >= (g_str_has_suffix(query->name, "_VENDOR") ? ENOUGH_FOR_A_VENDOR : ENOUGH_FOR_A_NAME);
}

static void check_fixed(RuleContext *ctx, const Call *call, const InfoCall *info, int64_t size)
{
    const InfoQuery *query = info->query;
    bool is_any = query->length == LENGTH_ANY, is_text = query->class == INFO_TEXT;
    const IrNode *measure = value_measure(info->size->value);
    bool measures_pointer = is_text && measure && measure->measured->kind == TYPE_POINTER;
    if (!measures_pointer && size > 0 && (asks_size(call->site) || is_ample_for(query, size)))
        return;
    if (size == 0) {
        remark_fails_with(report(ctx, info->size->span, "%s is given a buffer, but a size of 0", query->name),
                          CL_INVALID_VALUE);
        return;
    }
    bool will_fail = is_any ? size < ENOUGH_IN_PRACTICE : size <= TOO_SHORT_FOR_A_NAME;
    Diagnostic *d = report_as(ctx, will_fail ? SEVERITY_WARNING : SEVERITY_ADVICE, info->size->span,
                              "%s may have any length, but gets a fixed %s", query->name,
                              bytes_phrase(ctx, number_of(size)));
    if (measures_pointer)
        label(d, "the size of a pointer");
    remark(
        d,
        "a longer answer is not cut short: the call fails with CL_INVALID_VALUE (-30), and gives nothing;\n"
        "ask for the size first, with a NULL buffer, and allocate that much");
}

static void check_answer(RuleContext *ctx, const Call *call, const InfoCall *info)
{
    if (call->status != CL_INVALID_VALUE || !query_lacks_room(call))
        return;
    Diagnostic *d = report_as(ctx, SEVERITY_ERROR, info->size->span, "%s has %s, and does not fit into %s",
                              info->query->name, bytes_phrase(ctx, query_answer_size(call)),
                              bytes_phrase(ctx, value_number(info->size->value)));
    remark_fails_with(d, CL_INVALID_VALUE);
    remark(d, "ask for the size first, with a NULL buffer, and allocate that much");
}

// The other query whose answer's size this one is given, or NULL.
static const InfoQuery *sized_for_another(const InfoCall *info)
{
    const IrNode *asked = answered_by(value_number(info->size->value), ROLE_INFO_SIZE_OUT);
    const InfoQuery *other = written_query(asked);
    return other && other != info->query && other->class == INFO_TEXT && info->query->class == INFO_TEXT &&
                   (other->length != LENGTH_ANY || info->query->length == LENGTH_ANY)
               ? other
               : NULL;
}

static bool counts_elements(const InfoCall *info, Number size, Number room)
{
    int64_t element = info->element_size, constant;
    if (element == 1 || value_measure(info->size->value) || answered_by(size, ROLE_INFO_SIZE_OUT))
        return false;
    return number_equal(number_mul(size, number_of(element)), room) ||
           (number_constant(size, &constant) && constant > 0 && constant < element);
}

// Of a member array, which the rest of its struct does not extend; else the block's.
static Number room_of(const Argument *value)
{
    const IrNode *node = addressed(value->node) ? addressed(value->node) : ir_without_casts(value->node);
    bool is_member =
        node && node->kind == IR_MEMBER && node->type->kind == TYPE_ARRAY && node->type->count > 1;
    return is_member && node->type->size ? number_of((int64_t)node->type->size) : value_room(value->value);
}

static void report_beyond(RuleContext *ctx, const Call *call, const InfoCall *info)
{
    const HostBlock *block = value_block(info->value->value);
    Number size = value_number(info->size->value), room = room_of(info->value);
    const char *name = number_equal(room, value_room(info->value->value))
                           ? block_phrase(ctx, block)
                           : quoted(ctx, ir_without_casts(info->value->node), "the array");
    const char *query =
        info->query ? info->query->name : quoted(ctx, call_argument(call, ROLE_INFO_NAME)->node, "the query");
    Diagnostic *d = number_text(ctx->arena, size) && number_text(ctx->arena, room)
                        ? report(ctx, info->size->span, "the size for %s is given as %s, but %s has %s",
                                 query, bytes_phrase(ctx, size), name, bytes_phrase(ctx, room))
                        : report(ctx, info->size->span, "%s is more bytes than %s has",
                                 quoted(ctx, info->size->node, "the size"), name);
    note_block(ctx, d, block);
    remark(d, "a driver may write that many bytes, and some fill what the answer leaves with zeros");
}

static void report_other_size(RuleContext *ctx, const InfoCall *info, const InfoQuery *other)
{
    Diagnostic *d = report(ctx, info->size->span, "%s gets the size that was asked for %s", info->query->name,
                           other->name);
    note(d, answered_by(value_number(info->size->value), ROLE_INFO_SIZE_OUT)->span,
         "the size comes from here");
    remark(d, "where this answer is the longer one, the call fails with CL_INVALID_VALUE (-30)");
}

static void report_unbounded(RuleContext *ctx, const InfoCall *info, Number room)
{
    const HostBlock *block = info->value->value.block;
    bool will_overflow = info->query->length == LENGTH_ANY && room.constant < ENOUGH_IN_PRACTICE;
    Diagnostic *d = report_as(ctx, will_overflow ? SEVERITY_WARNING : SEVERITY_ADVICE, info->size->span,
                              "the size is the answer's own, but %s has only %s", block_phrase(ctx, block),
                              bytes_phrase(ctx, room));
    note_block(ctx, d, block);
    remark(d, "a longer answer is written past its end");
}

static void check_query(RuleContext *ctx, const Call *call, const InfoCall *info)
{
    const InfoQuery *query = info->query;
    Value destination = info->value->value;
    if (info->element &&
        ((query->class == INFO_TEXT && info->element->kind == TYPE_POINTER) || is_container(info->element)))
        return; // a matter for `info-type`
    Number size = value_number(info->size->value), room = room_of(info->value);
    int64_t constant;
    if (call->is_live) {
        check_answer(ctx, call, info);
    } else if (number_exceeds(size, room)) {
        report_beyond(ctx, call, info);
    } else if (counts_elements(info, size, room)) {
        Diagnostic *d = report(ctx, info->size->span, "%s counts elements, but the size is in bytes",
                               quoted(ctx, info->size->node, "this"));
        remark_fails_with(d, CL_INVALID_VALUE);
    } else if (sized_for_another(info)) {
        report_other_size(ctx, info, sized_for_another(info));
    } else if (answered_by(size, ROLE_INFO_SIZE_OUT) && !room.sum && !is_bounded(call->site, info->size)) {
        report_unbounded(ctx, info, room);
    } else if (number_constant(size, &constant) && (constant != 0 || value_is_address(destination))) {
        check_fixed(ctx, call, info, constant);
    }
}

// `&devices[i]` with the count of all, which is right only while `i` is 0.
static bool starts_within(const Call *call, const Argument *count, const Argument *list, Number bytes)
{
    const IrNode *written = ir_without_casts(count->node);
    if (!written || written->kind == IR_BINARY || find_node(call->site->loop, assigns_to, written))
        return false;
    const IrNode *element = addressed(list->node);
    return element && element->kind == IR_INDEX && !is_constant(element->children[1]) && bytes.sum &&
           value_block(list->value) && number_equal(bytes, list->value.block->size);
}

static void check_count(RuleContext *ctx, const Call *call, const Argument *count, const Argument *list)
{
    Number claimed = value_number(count->value), room = value_room(list->value);
    const IrNode *asked = answered_by(claimed, ROLE_INFO_SIZE_OUT);
    int64_t entry = call_pointer_size(call);
    Diagnostic *d = NULL;
    if (value_is_null(list->value))
        return;
    if (asked) {
        d = report(ctx, count->span, "%s counts bytes, but a number of entries is due",
                   quoted(ctx, count->node, "this"));
        note(d, asked->span, "this gives the size of the answer in bytes");
    } else if (number_exceeds(number_mul(claimed, number_of(entry)), room)) {
        d = report(ctx, count->span, "%s counts entries of %" PRId64 " bytes, but the list has only %s",
                   quoted(ctx, count->node, "this"), entry, bytes_phrase(ctx, room));
    } else if (starts_within(call, count, list, number_mul(claimed, number_of(entry)))) {
        d = report(ctx, count->span, "%s counts the whole list, but %s is one entry of it",
                   quoted(ctx, count->node, "this"), quoted(ctx, addressed(list->node), "the argument"));
    } else if (answered_by(claimed, ROLE_COUNT_OUT) && call->function->action == ACTION_LIST && !room.sum &&
               !is_bounded(call->site, count)) {
        bool is_ample = room.constant >= ENOUGH_ENTRIES * entry;
        d = report_as(ctx, is_ample ? SEVERITY_ADVICE : SEVERITY_WARNING, count->span,
                      "there may be any number of %ss, but the list has room for %" PRId64,
                      call->function->id == API_clGetPlatformIDs ? "platform" : "device",
                      room.constant / entry);
    }
    note_block(ctx, d, value_block(list->value));
}

// `bytes[i]`, `*(bytes + i)` or `*bytes++`, in an array or a container.
static bool takes_byte(const IrNode *node, const void *counter)
{
    const IrNode *variable = counter;
    bool is_element = node->kind == IR_INDEX || node->kind == IR_DEREF ||
                      (node->kind == IR_CALL && ir_callee(node) && ir_callee(node)->is_library);
    return is_element && node->type->kind == TYPE_INT && node->type->size == 1 &&
           (variable->kind != IR_VAR || find_var(node, variable->var) || find_where(node, is_update));
}

static bool counts_up_to(const IrNode *node, const void *size)
{
    const IrNode *condition = node->kind == IR_LOOP ? ir_child(node, 0) : NULL, *step = ir_child(node, 2);
    return condition && condition->kind == IR_BINARY && condition->op == OP_LT &&
           same_expression(condition->children[1], size) && step && step->kind == IR_UNARY &&
           !find_node(ir_child(node, 1), takes_byte, step->children[0]);
}

typedef struct {
    RuleContext *ctx;
    const IrNode *body, *size;
    unsigned stores;
} Search;

static bool count_store(const IrNode *node, void *data)
{
    Search *search = data;
    search->stores += assigns_to(node, search->size);
    const IrNode *out = ir_without_casts(api_argument(node, ROLE_INFO_SIZE_OUT));
    const InfoQuery *query = written_query(node);
    search->stores += out && same_expression(ir_child(out, 0), search->size) && (!query || query->size == 1);
    return true;
}

// A loop over a list's entries, up to its size in bytes.
static bool check_loops(const IrNode *node, void *data)
{
    Search search = *(Search *)data;
    search.size = addressed(api_argument(node, ROLE_INFO_SIZE_OUT));
    const IrNode *loop = search.size ? find_node(search.body, counts_up_to, search.size) : NULL;
    if (loop)
        ir_walk(search.body, count_store, &search);
    if (loop && !search.stores)
        note(report(search.ctx, loop->children[0]->span, "the loop counts entries, but %s is a size in bytes",
                    quoted(search.ctx, search.size, "its bound")),
             node->span, "this gives the size of the answer in bytes");
    return true;
}

static void on_function(RuleContext *ctx, const IrFunction *function)
{
    ir_walk(function->body, check_loops, &(Search){ctx, function->body});
}

// A destination of another type is a matter for `info-type`.
static bool suits_answer(const InfoCall *info)
{
    return info->element && info->element->size == info->element_size && info->query->length == LENGTH_ONE;
}

static void on_call(RuleContext *ctx, const Call *call)
{
    InfoCall info;
    bool is_known = info_call(call, &info) && info.query->function == call->function->id;
    if (is_known && info.query->length > LENGTH_THREE)
        check_query(ctx, call, &info);
    else if (call->function->action == ACTION_QUERY && (is_known ? suits_answer(&info) : !info.query) &&
             number_exceeds(value_number(info.size->value), room_of(info.value)))
        report_beyond(ctx, call, &info);
    for (int i = 0; !call->is_live && !call->through_bindings && call->function->roles[i]; i++) {
        const ApiRoleInfo *role = &api_roles[call->function->roles[i]];
        if (role->count && (role->shape == SHAPE_HANDLES_OUT || role->handle == HANDLE_DEVICE))
            check_count(ctx, call, call_argument(call, role->count), &call->arguments[i]);
    }
}

const Rule rule_info_buffer = {
    {"info-buffer", "api", SEVERITY_WARNING, "A result of any length that goes into a fixed buffer",
     .runs_live = true},
    .on_function = on_function,
    .on_call = on_call,
};
