// Escapes text, and decides by the stream and the environment what a terminal is shown.
#include "report/terminal.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool reorders_text(gunichar c)
{
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

void append_printable(GString *out, const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    while (text < end) {
        gunichar c = g_utf8_get_char_validated(text, end - text);
        bool valid = g_unichar_validate(c);
        const char *next = valid ? g_utf8_next_char(text) : text + 1;
        if (!valid || (c < 0x80 && c != '\t' && g_ascii_iscntrl(c)))
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text);
        else if (c >= 0x80 && (g_unichar_iscntrl(c) || reorders_text(c)))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_len(out, text, next - text);
        text = next;
    }
}

char *printable(const char *text)
{
    GString *out = g_string_new(NULL);
    append_printable(out, text, -1);
    return g_string_free(out, FALSE);
}

void append_lines(GString *out, const char *text, int indent)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (line != lines)
            g_string_append_printf(out, "\n%*s", indent, "");
        // A CI runner takes a line that begins with "::" for a command, however it is indented.
        if (g_str_has_prefix(*line + strspn(*line, " \t"), "::"))
            g_string_append_c(out, '\\');
        append_printable(out, *line, -1);
    }
}

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

static bool takes_escapes(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

const Palette *palette_for(FILE *stream)
{
    static const Palette plain = {"", "", "", "", "", "", ""};
    static const Palette coloured = {"\33[1;31m", "\33[1;33m", "\33[1;32m", "\33[1;34m",
                                     "\33[1;36m", "\33[1m",    "\33[0m"};
    return !is_set("NO_COLOR") && (is_set("FORCE_COLOR") || takes_escapes(stream)) ? &coloured : &plain;
}

static struct {
    TerminalHook *listen;
    void *data;
} redirection;

void terminal_redirect(TerminalHook *listen, void *data)
{
    redirection.listen = listen;
    redirection.data = data;
}

void progress_show(const char *format, ...)
{
    if (!redirection.listen && !takes_escapes(stderr))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (redirection.listen) {
        redirection.listen(message, true, redirection.data);
        return;
    }

    // A line that wraps could not be replaced.
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *line = printable(message);
    fprintf(stderr, "\r%.*s\33[K", size.ws_col ? size.ws_col - 1 : 79, line);
}

void progress_clear(void)
{
    progress_show("%s", "");
}

ExitStatus complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    // The program's name may be followed by its mode: "cldiag --matmul".
    const char *name = g_get_prgname() ? g_get_prgname() : "";
    g_autoptr(GString) out = g_string_new_len(name, strcspn(name, " "));
    g_string_append(out, ": ");
    if (strchr(format, '\n'))
        append_lines(out, message, 0);
    else
        append_printable(out, message, -1);
    g_string_append_c(out, '\n');
    progress_clear();
    if (redirection.listen)
        redirection.listen(out->str, false, redirection.data);
    else
        fputs(out->str, stderr);
    return EXIT_TROUBLE;
}
