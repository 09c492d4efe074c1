#include "cllint/choice.h"

#include "base/spelling.h"
#include "rules/rule.h"

char *suggestion(const char *name, const char *const *candidates, const char *otherwise)
{
    const char *nearest = NULL;
    for (unsigned least = UINT_MAX; *candidates; candidates++) {
        unsigned distance = misspelling_distance(name, *candidates);
        if (distance < least) {
            least = distance;
            nearest = *candidates;
        }
    }
    return nearest ? g_strdup_printf("; did you mean '%s'?", nearest) : g_strdup(otherwise);
}

char *name_problem(const char *name, NameKind kind)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const Rule *const *rule = all_rules; *rule; rule++)
        g_strv_builder_add_many(builder, (*rule)->info.id, (*rule)->info.group, NULL);
    if (kind != NAMES_RULES)
        g_strv_builder_add_many(builder, "all", "error", "warning", "advice", NULL);
    if (kind == NAMES_FAILING_FINDINGS)
        g_strv_builder_add(builder, "never");
    g_auto(GStrv) names = g_strv_builder_end(builder);
    if (g_strv_contains((const char *const *)names, name))
        return NULL;
    g_autofree char *hint =
        suggestion(name, (const char *const *)names, "; 'cllint --list-rules' lists them");
    return g_strdup_printf("no %s is named '%s'%s",
                           kind == NAMES_RULES ? "rule or group" : "rule, group or level", name, hint);
}

bool name_covers(const char *name, const RuleInfo *rule)
{
    return g_str_equal(name, rule->id) || g_str_equal(name, rule->group);
}

typedef enum { MATCH_NONE, MATCH_ALL, MATCH_GROUP, MATCH_RULE } Match;

static Match closest_match(char **names, const RuleInfo *rule, Severity severity, Match for_level)
{
    Match closest = MATCH_NONE;
    for (; names && *names; names++) {
        Match match = g_str_equal(*names, rule->id)                  ? MATCH_RULE
                      : g_str_equal(*names, rule->group)             ? MATCH_GROUP
                      : g_str_equal(*names, "all")                   ? MATCH_ALL
                      : g_str_equal(*names, severity_name(severity)) ? for_level
                                                                     : MATCH_NONE;
        closest = MAX(closest, match);
    }
    return closest;
}

// The more exact name wins, and an ignored level wins over everything.
bool choice_shows(const Choice *choice, const RuleInfo *rule, Severity severity)
{
    Match selected = choice->select ? closest_match(choice->select, rule, severity, MATCH_ALL) : MATCH_ALL;
    return selected > closest_match(choice->ignore, rule, severity, MATCH_RULE);
}

bool choice_fails(const Choice *choice, const RuleInfo *rule, Severity severity)
{
    if (!choice->fail_on)
        return severity >= SEVERITY_WARNING;
    for (char **name = choice->fail_on; *name; name++) {
        Severity least;
        if (severity_parse(*name, &least) ? severity >= least
                                          : name_covers(*name, rule) || g_str_equal(*name, "all"))
            return true;
    }
    return false;
}
