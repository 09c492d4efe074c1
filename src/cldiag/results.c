// The frame around every mode's results: one JSON document, or one block of text for each device.
#include "cldiag/results.h"

#include "report/output.h"

bool results_open(Results *results, const Options *options)
{
    *results = (Results){output_open(options->output)};
    if (!results->stream)
        return false;
    results->palette = palette_for(results->stream);
    if (options->json) {
        results->document = cJSON_CreateObject();
        cJSON_AddNumberToObject(results->document, "version", 1);
        cJSON_AddArrayToObject(results->document, "devices");
    }
    return true;
}

cJSON *results_entry(Results *results, const Device *device)
{
    cJSON *entry = json_append_object(cJSON_GetObjectItem(results->document, "devices"));
    cJSON_AddNumberToObject(entry, "index", device->index);
    json_add_text(entry, "name", device->name);
    json_add_text(entry, "platform", device->platform);
    if (!*device->failure) {
        json_add_text(entry, "type", device_type_name(device));
        json_add_text(entry, "opencl", device_version_text(device).text);
        json_add_text(entry, "driver", device->driver_version);
    }
    return entry;
}

void results_heading(Results *results, const Device *device)
{
    fprintf(results->stream, "%s%s", results->count++ ? "\n" : "", results->palette->bold);
    results_print(results, "Device %u: %s", device->index, device->name);
    fputs(results->palette->reset, results->stream);
    if (!*device->failure)
        results_print(results, " (%s, %s, OpenCL %s, driver %s)", device_type_name(device), device->platform,
                      device_version_text(device).text, device->driver_version);
    fputc('\n', results->stream);
}

void results_print(Results *results, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) out = g_string_new(NULL);
    append_lines(out, text, 0);
    fputs(out->str, results->stream);
}

ExitStatus results_close(Results *results, ExitStatus status)
{
    if (results->document)
        json_print(results->stream, results->document);
    g_clear_pointer(&results->document, cJSON_Delete);
    return output_close(results->stream, status);
}
