// The table of conditions is whole, and the page of invalid-call gives its figures.
#include "rules/api/conditions/conditions.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const Rule *rule_named(const char *id)
{
    const Rule *const *rule = all_rules;
    while (*rule && !g_str_equal((*rule)->info.id, id))
        rule++;
    return *rule;
}

static bool is_listed(const Condition *condition, const ApiFunction *function)
{
    const Condition *const *row = conditions_of(function->id);
    while (*row && *row != condition)
        row++;
    return *row;
}

static void every_row_applies_to_a_function(void **state G_GNUC_UNUSED)
{
    for (const Condition *condition = all_conditions; condition->text; condition++) {
        bool applies = false;
        for (ApiId id = 0; id < API_CORE_COUNT; id++)
            applies |= is_listed(condition, &api_functions[id]);
        if (!applies || (condition->rule && !rule_named(condition->rule)))
            fail_msg("%s", condition->text);
    }
}

static void the_page_gives_the_shares(void **state G_GNUC_UNUSED)
{
    static const char *const names[] = {"found by this rule", "found by a more exact rule",
                                        "known only to the device or its driver", "not checked"};
    unsigned counts[NO_MISTAKE + 1] = {0};
    for (const ApiFunction *function = api_functions; function < api_functions + API_CORE_COUNT; function++)
        for (const Condition *const *row = conditions_of(function->id); *row && !strstr(function->name, "GL");
             row++)
            counts[(*row)->detection]++;
    unsigned found = counts[FOUND_HERE] + counts[FOUND_ELSEWHERE];
    unsigned all = found + counts[FOUND_BY_DRIVER] + counts[NOT_FOUND];

    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(
        text, "Of %u conditions, %u (%.0f%%) are found from source.\n\n| conditions | count |\n|---|---|\n",
        all, found, 100.0 * found / all);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_string_append_printf(text, "| %s | %u |\n", names[i], counts[i]);
    if (!strstr(rule_page(rule_named("invalid-call")), text->str))
        fail_msg("the page should say:\n%s", text->str);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_applies_to_a_function),
        cmocka_unit_test(the_page_gives_the_shares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
