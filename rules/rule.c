// A rule's page, and the version that its code targets.
#include "rules/rule.h"

#include "base/embedded.h"

extern const EmbeddedFile rule_pages[];

const char *rule_page(const Rule *rule)
{
    g_autofree char *name = g_strconcat(rule->info.id, ".md", NULL);
    return embedded_text(rule_pages, name);
}

unsigned target_version(const RuleContext *ctx)
{
    if (ctx->settings->target_version || !ctx->site || !ctx->site->function)
        return ctx->settings->target_version;
    return ctx->site->function->unit->target_version;
}
