// Opens and closes the stream of results.
#include "report/output.h"

#include "base/path.h"
#include "report/terminal.h"
#include "trace/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// A kernel may have any name, and a traced program's sources are not known before it runs. So some files are
// known by their names or their content, which no report of ours has.
#define INPUT_NAME \
    "\\.([ch](pp|xx|\\+\\+)?|cc|hh|o?cl|clh|clcpp|opencl)$|/(\\.cllint|compile_commands)\\.json$"
#define INPUT_CONTENT                                                \
    "\\A(\\x7fELF|#!|\\{\\s*\"version\":\\s*\\d+,\\s*\"findings\")|" \
    "^(\\xef\\xbb\\xbf)?(#(include|define|pragma|if)|typedef |(__)?kernel\\s+(void|__attribute__))"

bool output_spares(const char *output, const char *input)
{
    struct stat written, read;
    if (!output || !input || stat(output, &written) != 0 || !S_ISREG(written.st_mode) ||
        stat(input, &read) != 0 || written.st_dev != read.st_dev || written.st_ino != read.st_ino)
        return true;
    complain("'%s' is not written, since that would replace '%s', which this command reads", output, input);
    return false;
}

static bool have_one_name(const char *first, const char *second)
{
    g_autofree char *one = g_path_get_dirname(first), *other = g_path_get_dirname(second);
    g_autofree char *real_one = realpath(one, NULL), *real_other = realpath(other, NULL);
    return g_str_equal(path_name(first), path_name(second)) && g_strcmp0(real_one, real_other) == 0;
}

bool outputs_differ(const char *const *outputs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; outputs[i] && k < i; k++) {
            if (outputs[k] && have_one_name(outputs[i], outputs[k]) &&
                !g_str_has_prefix(outputs[i], "/dev/")) {
                complain("two options both name '%s' as the file to write", outputs[i]);
                return false;
            }
            if (!output_spares(outputs[i], outputs[k]))
                return false;
        }
    }
    return true;
}

static bool holds_input(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file || g_mapped_file_get_length(file) == 0)
        return false;
    g_autofree char *real = realpath(path, NULL);
    g_autoptr(GRegex) content = g_regex_new(INPUT_CONTENT, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    const char *bytes = g_mapped_file_get_contents(file);
    size_t length = MIN(g_mapped_file_get_length(file), 1 << 20);
    // A trace holds source too, and may be replaced by the next one.
    bool is_trace = length >= strlen(TRACE_MAGIC) && memcmp(bytes, TRACE_MAGIC, strlen(TRACE_MAGIC)) == 0;
    return (real && g_regex_match_simple(INPUT_NAME, real, G_REGEX_RAW | G_REGEX_CASELESS, 0)) ||
           (!is_trace && g_regex_match_full(content, bytes, (gssize)length, 0, 0, NULL, NULL));
}

bool output_may_replace(const char *path)
{
    if (!path || !holds_input(path))
        return true;
    complain(
        "'%s' is not written, since it holds code, a program or settings; to replace it, remove it first",
        path);
    return false;
}

FILE *output_open(const char *path)
{
    if (!output_may_replace(path))
        return NULL;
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
