// Sorts the table's rows by function, when a function is first asked about.
#include "rules/api/conditions/conditions.h"

static bool applies(const Condition *condition, const ApiFunction *function)
{
    if (condition->role && api_param_index(function, condition->role) < 0)
        return false;
    if (!condition->functions)
        return function->result == RESULT_STATUS || api_param_index(function, ROLE_STATUS_OUT) >= 0;
    const ApiId *id = condition->functions;
    while (*id != API_FUNCTION_COUNT && *id != function->id)
        id++;
    return *id == function->id;
}

const Condition *const *conditions_of(ApiId id)
{
    static void *lists[API_FUNCTION_COUNT];
    void **list = &lists[id];
    if (g_once_init_enter(list)) {
        GPtrArray *own = g_ptr_array_new();
        for (const Condition *condition = all_conditions; condition->text; condition++)
            if (applies(condition, &api_functions[id]))
                g_ptr_array_add(own, (void *)condition);
        g_ptr_array_add(own, NULL);
        g_once_init_leave(list, g_ptr_array_free(own, FALSE));
    }
    return *list;
}
