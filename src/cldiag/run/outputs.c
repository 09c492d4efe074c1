#include "cldiag/run/outputs.h"

#include "report/output.h"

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

// The same for any other file that the run writes, which may be NULL.
static bool output_spares_run(const char *output, const GPtrArray *options, char **command,
                              const char *executable)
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

bool outputs_spare_inputs(const char *trace, const GPtrArray *options, char **command, const char *executable)
{
    const char *outputs[] = {trace, value_of(options, "--output", "-o"),
                             value_of(options, "--timeline", NULL), value_of(options, "--log", NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        if (!output_spares_run(outputs[i], options, command, executable))
            return false;
    return outputs_differ(outputs, G_N_ELEMENTS(outputs));
}
