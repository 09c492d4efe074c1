#include "cldiag/run/outputs.h"

#include "base/path.h"
#include "report/output.h"
#include "report/terminal.h"

#include <stdlib.h>
#include <string.h>

// The last value that was given for the option, or NULL.
static const char *value_of(const GPtrArray *options, const char *name, const char *short_name)
{
    const char *value = NULL;
    for (guint i = 0; i + 1 < options->len; i++)
        if (g_str_equal(options->pdata[i], name) || g_strcmp0(options->pdata[i], short_name) == 0)
            value = options->pdata[i + 1];
    return value;
}

bool output_spares_run(const char *output, const GPtrArray *options, char **command, const char *executable)
{
    for (char **word = command + 1; *word; word++) {
        const char *equals = strchr(*word, '=');
        if (!output_spares(output, *word) || (equals && !output_spares(output, equals + 1)))
            return false;
    }
    return output_spares(output, executable) && output_spares(output, "/dev/stdin") &&
           output_spares(output, value_of(options, "--config", NULL)) &&
           output_spares(output, value_of(options, "--baseline", NULL)) && output_may_replace(output);
}

// Neither need exist yet.
static bool have_one_name(const char *first, const char *second)
{
    g_autofree char *one = g_path_get_dirname(first), *other = g_path_get_dirname(second);
    g_autofree char *real_one = realpath(one, NULL), *real_other = realpath(other, NULL);
    return g_str_equal(path_name(first), path_name(second)) && g_strcmp0(real_one, real_other) == 0;
}

bool outputs_spare_inputs(const char *trace, const GPtrArray *options, char **command, const char *executable)
{
    const char *report = value_of(options, "--output", "-o");
    if (trace && report && have_one_name(trace, report)) {
        complain("--trace and --output both name '%s'", report);
        return false;
    }
    return output_spares(report, trace) && output_spares_run(trace, options, command, executable) &&
           output_spares_run(report, options, command, executable);
}
