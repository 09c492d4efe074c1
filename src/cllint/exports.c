// Opens and closes the timeline and the log, and says what the timeline lacks.
#include "cllint/exports.h"

#include "base/path.h"
#include "report/output.h"
#include "report/terminal.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <unistd.h>

static bool is_writable(const char *path)
{
    if (!path)
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    int error = g_access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) == 0 ? 0 : errno;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        error = EISDIR;
    if (error)
        complain("cannot write '%s': %s", path, g_strerror(error));
    return !error;
}

bool exports_are_possible(const Arguments *arguments)
{
    const char *outputs[] = {arguments->output, arguments->timeline, arguments->log};
    return is_writable(arguments->timeline) && is_writable(arguments->log) &&
           outputs_differ(outputs, G_N_ELEMENTS(outputs));
}

bool exports_open(ExportFiles *files, const Arguments *arguments, Sources *sources)
{
    *files = (ExportFiles){.sources = sources, .folder = path_in(NULL, ".")};
    if (arguments->timeline && !(files->timeline = output_open(arguments->timeline)))
        return false;
    return !arguments->log || (files->log = output_open(arguments->log));
}

bool exports_close(ExportFiles *files)
{
    if (files->timeline && files->commands_shown < files->commands)
        fprintf(stderr,
                "The timeline shows %" PRIu64 " of %" PRIu64
                " commands on the device: the trace has no times "
                "for the rest.\n",
                files->commands_shown, files->commands);
    ExitStatus status = files->timeline ? output_close(files->timeline, EXIT_CLEAN) : EXIT_CLEAN;
    return (files->log ? output_close(files->log, status) : status) == EXIT_CLEAN;
}
