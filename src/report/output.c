// Opens and closes the stream of results.
#include "report/output.h"

#include "report/terminal.h"

#include <errno.h>

FILE *output_open(const char *path)
{
    FILE *stream = path ? fopen(path, "we") : stdout;
    if (!stream)
        complain("cannot write '%s': %s", path, g_strerror(errno));
    return stream;
}

ExitStatus output_close(FILE *stream, ExitStatus status)
{
    int cause = errno; // of an earlier write, if one failed
    bool failed = ferror(stream);
    if ((stream == stdout || stream == stderr ? fflush(stream) : fclose(stream)) != 0)
        cause = errno;
    else if (!failed)
        return status;
    // A reader that has seen enough, such as `head`, needs no message.
    return cause == EPIPE ? EXIT_TROUBLE : complain("cannot write the results: %s", g_strerror(cause));
}
