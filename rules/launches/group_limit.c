// Traces a local size back to the query that gave it.
#include "rules/launches/group_limit.h"

#include "rules/phrases.h"

#include <string.h>

// The bindings take the query's name as a template argument, which only the text shows.
const IrNode *group_limit_query(RuleContext *ctx, const Call *call, uint32_t dimension)
{
    Value local = argument_item(call_argument(call, ROLE_LOCAL_SIZE), dimension);
    const IrNode *query = number_atom(value_number(local)) ? local.origin : NULL;
    if (!query || query->kind != IR_CALL ||
        !(query->api || (ir_callee(query) && g_str_has_prefix(ir_callee(query)->name, "cl::"))))
        return NULL;
    const char *text = spelling(ctx, query);
    bool asks_limit =
        text && (strstr(text, "CL_KERNEL_WORK_GROUP_SIZE") || strstr(text, "CL_DEVICE_MAX_WORK_GROUP_SIZE"));
    return asks_limit ? query : NULL;
}
