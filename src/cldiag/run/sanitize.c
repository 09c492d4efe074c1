#include "cldiag/run/sanitize.h"

#include "sanitizer/service/service.h"
#include "trace/checks.h"

static const GDebugKey check_names[] = {
    {"memory", CHECK_MEMORY},
    {"races", CHECK_RACES},
    {"uninitialized", CHECK_UNINITIALIZED},
    {"not-finite", CHECK_NOT_FINITE},
};

bool sanitize_choose(Sanitize *sanitize, const char *list, GError **error)
{
    sanitize->checks |= list ? CHECK_MEMORY : CHECK_MEMORY | CHECK_RACES | CHECK_UNINITIALIZED;
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(check_names) && !g_str_equal(*name, check_names[i].key))
            i++;
        if (i == G_N_ELEMENTS(check_names)) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        "--sanitize takes memory, races, uninitialized and not-finite, and not '%s' (a "
                        "program comes after '--')",
                        *name);
            return false;
        }
        sanitize->checks |= check_names[i].value;
    }
    return true;
}

void sanitize_note_option(Sanitize *sanitize, const char *name, const char *value)
{
    sanitize->selects_not_finite |= g_str_equal(name, "--select") && strstr(value, "not-finite");
    sanitize->no_cache |= g_str_equal(name, "--no-cache");
    if (g_str_equal(name, "--cache-dir")) {
        g_free(sanitize->cache_dir);
        sanitize->cache_dir = g_strdup(value);
    }
}

bool sanitize_start(Sanitize *sanitize, const char *folder)
{
    if (sanitize->checks)
        sanitize->service = service_start(&(ServiceOptions){folder, sanitize->cache_dir, sanitize->no_cache});
    return sanitize->service >= 0;
}

void sanitize_stop(Sanitize *sanitize)
{
    if (sanitize->service > 0)
        service_stop(sanitize->service);
}

char **sanitize_environment(const Sanitize *sanitize, const char *folder, char **environment)
{
    if (!sanitize->checks)
        return g_environ_unsetenv(environment, SANITIZE_VARIABLE);
    g_autofree char *mask =
        g_strdup_printf("%u", sanitize->checks | (sanitize->selects_not_finite ? CHECK_NOT_FINITE : 0));
    environment = g_environ_setenv(environment, SANITIZE_VARIABLE, mask, TRUE);
    return g_environ_setenv(environment, SERVICE_FOLDER_VARIABLE, folder, TRUE);
}
