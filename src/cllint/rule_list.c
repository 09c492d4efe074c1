#include "cllint/rule_list.h"

#include "cllint/choice.h"
#include "report/json.h"
#include "report/terminal.h"
#include "rules/rule.h"

void list_rules(FILE *stream)
{
    const Palette *colours = palette_for(stream);
    const char *group = "";
    for (const Rule *const *rule = all_rules; *rule; rule++) {
        const RuleInfo *info = &(*rule)->info;
        if (!g_str_equal(group, info->group))
            fprintf(stream, "%s%s%s%s\n", *group ? "\n" : "", colours->bold, info->group, colours->reset);
        group = info->group;
        fprintf(stream, "  %-26s%-9s%s\n", info->id, severity_name(info->severity), info->summary);
    }
}

void list_rules_as_json(FILE *stream)
{
    g_autoptr(cJSON) document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "version", 1);
    cJSON *rules = cJSON_AddArrayToObject(document, "rules");
    for (const Rule *const *rule = all_rules; *rule; rule++) {
        const RuleInfo *info = &(*rule)->info;
        cJSON *object = json_append_object(rules);
        json_add_text(object, "id", info->id);
        json_add_text(object, "group", info->group);
        json_add_text(object, "severity", severity_name(info->severity));
        json_add_text(object, "summary", info->summary);
        cJSON_AddBoolToObject(object, "runs_live", info->runs_live);
    }
    json_print(stream, document);
}

ExitStatus explain(FILE *stream, const char *name)
{
    g_autofree char *problem = name_problem(name, NAMES_RULES);
    if (problem)
        return complain("--explain: %s", problem);
    unsigned printed = 0;
    for (const Rule *const *rule = all_rules; *rule; rule++)
        if (name_covers(name, &(*rule)->info))
            fprintf(stream, "%s%s", printed++ ? "\n" : "", rule_page(*rule));
    return EXIT_CLEAN;
}

const char *page_of(const RuleInfo *rule)
{
    return rule_page((const Rule *)rule); // its first member
}
