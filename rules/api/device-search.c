// device-search: a search for a device that works only on machines like its author's.
#include "model/device.h"
#include "query/syntax.h"
#include "rules/api/status_flow.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static void on_search_end(RuleContext *ctx, const Site *query)
{
    Diagnostic *d =
        report(ctx, query->span, "a platform with no such device ends the search of all platforms");
    if (ctx->site->node)
        note(d, ir_child(ctx->site->node, 0) ? ctx->site->node->children[0]->span : ctx->site->span,
             "this loop is then left");
    remark(d, "the call gives CL_DEVICE_NOT_FOUND (-1) for it, though a later platform may have one;\n"
              "go on to the next platform on that status");
}

static void on_break_off(RuleContext *ctx)
{
    const PlatformSearch *search = model_platform_search(ctx->model);
    if (search->in_vain && search->asked < search->platforms)
        on_search_end(ctx, search->in_vain);
}

static bool is_call_of(const IrNode *node, ApiId id)
{
    return node->kind == IR_CALL && node->api && node->api->id == id;
}

static bool is_method(const IrNode *node, const char *suffix)
{
    return node->kind == IR_CALL && node->count > 1 && ir_callee(node) &&
           g_str_has_suffix(ir_callee(node)->name, suffix);
}

typedef struct {
    const IrNode *node;
    bool is_unread;
    const IrNode *loop; // around it; may be NULL
} StatusSearch;

static bool reacts(const IrNode *node)
{
    const IrFunction *callee = ir_invoked(node);
    return leaves(node) || is_update(node) || node->kind == IR_BREAK || node->kind == IR_CONTINUE ||
           node->kind == IR_UNKNOWN ||
           (node->kind == IR_CALL && (node->api || !callee || !callee->is_library));
}

// To print a failure does not keep the program from using what the call has left unset.
static bool is_only_printed(const IrNode *statement)
{
    return statement && statement->kind == IR_IF && statement->children[0]->op == OP_NE &&
           !find_where(statement, reacts) && !ir_child(statement, 2);
}

static bool tests_later(const IrNode *node, const void *data)
{
    const IrNode *test = data;
    return is_comparison(node) && node->span.begin > test->span.end &&
           same_expression(node->children[0], test->children[0]->children[0]);
}

static void note_fate(RuleContext *ctx G_GNUC_UNUSED, const IrFunction *function G_GNUC_UNUSED,
                      const StatusCall *call, void *data)
{
    StatusSearch *search = data;
    if (call->call->node != search->node)
        return;
    NextUse next =
        call->fate == STATUS_STORED ? status_next_use(call) : (NextUse){call->fate != STATUS_DROPPED};
    search->is_unread = !next.is_read || (search->loop && is_only_printed(next.statement) &&
                                          !find_node(search->loop, tests_later, next.statement));
}

static bool is_status_unread(RuleContext *ctx, const IrFunction *function, const IrNode *call,
                             const IrNode *loop)
{
    StatusSearch search = {call, parent_of(function, call)->kind == IR_BLOCK, loop};
    each_status_call(ctx, function, note_fate, &search);
    return search.is_unread;
}

static bool tests_for_zero(const IrNode *node, const void *count)
{
    if (is_comparison(node))
        return same_expression(node->children[0], count) && is_zero(node->children[1]);
    return (node->kind == IR_IF || node->op == OP_NOT) && same_expression(node->children[0], count);
}

static bool counted_before(const IrNode *node, const void *data)
{
    const IrNode *call = data;
    return is_call_of(node, API_clGetDeviceIDs) && node->span.begin < call->span.begin &&
           same_expression(api_argument(node, ROLE_DEVICE_TYPE), api_argument(call, ROLE_DEVICE_TYPE));
}

static bool leaves_loop(const IrNode *node)
{
    return node->kind == IR_BREAK || leaves(node);
}

// Whether one pass of the loop may see the count of the pass before.
static bool is_carried_over(const IrNode *loop, const IrNode *count)
{
    return count->kind == IR_VAR && !find_node(loop, declares, count->var) &&
           !find_node(loop, assigns_to, count) && !find_where(loop, leaves_loop) &&
           !find_var(ir_child(loop, 0), count->var);
}

// A query in a loop, or one whose count is tested, is expected to find nothing at times.
static void on_call(RuleContext *ctx, const Call *call)
{
    const Site *site = call->site;
    const IrNode *out =
        call->function->id == API_clGetDeviceIDs ? api_argument(site->node, ROLE_COUNT_OUT) : NULL;
    const IrNode *count = addressed(out);
    if (!count)
        return;
    const IrNode *body = site->function->body, *loop = holds_node(body, site->loop) ? site->loop : NULL;
    bool is_unset = is_first_mention(out) && !initializer_of(count->var);
    if (!(is_unset || (loop && is_carried_over(loop, count))) ||
        !(loop || find_node(body, tests_for_zero, count)) || find_node(body, counted_before, site->node) ||
        !is_status_unread(ctx, site->function, site->node, loop))
        return;
    Diagnostic *d = report(ctx, site->span, "%s is used even where this query finds no device",
                           quoted(ctx, count, "the count"));
    remark(d,
           "the call then fails with CL_DEVICE_NOT_FOUND (-1), and need not set the count, which %s;\n"
           "set the count to 0 before the call, or test the status",
           is_unset ? "has no value yet" : "keeps its last value");
}

// A list of platforms or devices that a function asks for, and keeps in a variable of its own.
typedef struct {
    RuleContext *ctx;
    const IrFunction *function;
    const IrNode *call, *list;
    const IrNode *count; // the variable that takes the length; NULL for none
    const char *noun;
    int64_t least; // the length that it is sure to have
} Listed;

static bool is_length(const IrNode *node, const void *data)
{
    const Listed *listed = data;
    if (is_method(node, "::size") || is_method(node, "::empty"))
        return same_expression(node->children[1], listed->list);
    return listed->count && same_expression(node, listed->count);
}

// A test for an empty list says nothing of a second item, and a copy of the length may be tested anywhere.
static bool looks_at_length(const IrNode *node, const void *data)
{
    const Listed *listed = data;
    const IrNode *first = ir_without_casts(ir_child(node, 0)), *second = ir_without_casts(ir_child(node, 1));
    if (node->kind == IR_DECLARE || node->kind == IR_ASSIGN || node->kind == IR_SWITCH) {
        const IrNode *value = node->kind == IR_ASSIGN ? second : first;
        return value && value->type->kind == TYPE_INT && !(value->kind == IR_CALL && value->api) &&
               find_node(value, is_length, listed);
    }
    bool has_test = node->kind == IR_IF || node->kind == IR_CONDITIONAL || (!listed->least && is_loop(node));
    if (!has_test || !find_node(first, is_length, listed) || find_action(first, ACTION_LIST))
        return false;
    return !listed->least || (first->kind == IR_BINARY && !is_zero(first->children[1]));
}

static bool is_beyond_least(const IrNode *node, const void *data)
{
    const Listed *listed = data;
    bool is_first = is_method(node, "::front") || is_method(node, "::back");
    bool is_call = is_first || is_method(node, "::operator[]");
    if (!(is_call || node->kind == IR_INDEX) || node->span.begin < listed->call->span.begin ||
        !same_expression(node->children[is_call], listed->list))
        return false;
    const IrNode *position = ir_without_casts(ir_child(node, is_call + 1));
    if (position && position->kind == IR_VAR && position->var->type->is_const)
        position = initializer_of(position->var);
    int64_t index = 0;
    return (is_first || literal_value(position, &index)) && index >= listed->least;
}

// `devices[1] = devices[0]` and `&devices[1]` put something there.
static bool fills_item(const IrNode *node, const void *data)
{
    const IrNode *target = node->kind == IR_ASSIGN ? node->children[0]
                           : node->kind == IR_CALL ? api_argument(node, ROLE_DEVICES_OUT)
                                                   : NULL;
    return find_node(target, is_beyond_least, data) ||
           (is_method(node, "::push_back") &&
            same_expression(node->children[1], ((const Listed *)data)->list));
}

// CL_DEVICE_TYPE_GPU and its like are shifts of 1, and CL_DEVICE_TYPE_DEFAULT is one by 0.
static bool is_one_type(const IrNode *type)
{
    type = ir_without_casts(type);
    return type && type->op == OP_SHL && is_constant(type) && !is_zero(type->children[1]);
}

static bool takes_count(const IrNode *node, const void *api)
{
    return node->kind == IR_CALL && node->api == api && addressed(api_argument(node, ROLE_COUNT_OUT));
}

// `list` of `list.data()` and of `&list[0]` too.
static const IrNode *list_at(const IrNode *pointer)
{
    const IrNode *item = addressed(pointer);
    pointer = ir_without_casts(pointer);
    if (item && is_method(item, "::operator[]") && is_zero(ir_child(item, 2)))
        return item->children[1];
    return pointer && is_method(pointer, "::data") ? pointer->children[1] : pointer;
}

static bool read_list(Listed *listed, const IrNode *call)
{
    bool of_devices = is_call_of(call, API_clGetDeviceIDs) || is_method(call, "Platform::getDevices");
    if (!of_devices && !is_call_of(call, API_clGetPlatformIDs) && !is_method(call, "cl::Platform::get"))
        return false;
    const IrNode *counter = call->api ? find_node(listed->function->body, takes_count, call->api) : NULL;
    listed->call = call;
    listed->noun = of_devices ? "device" : "platform";
    listed->count = addressed(api_argument(counter, ROLE_COUNT_OUT));
    listed->list = call->api ? list_at(api_argument(call, of_devices ? ROLE_DEVICES_OUT : ROLE_PLATFORMS_OUT))
                             : addressed(call->children[call->count - 1]);
    if (!listed->list || listed->list->kind != IR_VAR || !is_local(listed->list) ||
        (listed->count && !is_local(listed->count)))
        return false;
    bool may_be_empty = of_devices && is_one_type(ir_child(call, 2)) &&
                        (call->api ? counter && is_status_unread(listed->ctx, listed->function, counter, NULL)
                                   : !listed->function->unit->uses_exceptions) &&
                        is_status_unread(listed->ctx, listed->function, call, NULL);
    listed->least = !may_be_empty;
    return true;
}

static bool check_list(const IrNode *node, void *data)
{
    Listed *listed = data;
    const IrNode *body = listed->function->body;
    const IrNode *item =
        node->kind == IR_CALL && read_list(listed, node) ? find_node(body, is_beyond_least, listed) : NULL;
    if (!item || find_node(body, looks_at_length, listed) || find_node(body, fills_item, listed))
        return true;
    Diagnostic *d = report(listed->ctx, item->span, "%s is used with no look at how many %ss there are",
                           quoted(listed->ctx, item, "this item"), listed->noun);
    note(d, node->span, "the list is filled here");
    remark(
        d,
        "on a machine with fewer, this is a stray pointer, and the driver can crash; test the count first");
    return true;
}

static void on_function(RuleContext *ctx, const IrFunction *function)
{
    if (!function->is_incomplete)
        ir_walk(function->body, check_list, &(Listed){ctx, function});
}

const Rule rule_device_search = {
    {"device-search", "api", SEVERITY_WARNING, "A search for a device that fails on other machines",
     .runs_live = true},
    .judges_clean_up = true,
    .on_function = on_function,
    .on_call = on_call,
    .on_search_end = on_search_end,
    .on_break_off = on_break_off,
};
