#include "kernel/locate/template.h"

#include "query/text.h"

#include <string.h>

// What stands for a tag. An undeclared name is in doubt, and an error puts all around it in doubt.
static const char *filling(const char *text, const char *tag, const char *end, bool is_nested)
{
    if (tag[1] != '{')
        return tag[1] == '%' && is_nested ? "@" : "";
    if (tag > text && is_word_part(tag[-1]))
        return is_nested ? "@" : "";
    // Between an address space and a type, it is an attribute.
    bool is_attribute = tag > text && g_str_has_suffix(last_word((CodeText){text, tag - 1}), "global") &&
                        slice_is_word(text_peek((CodeText){end, strchr(end, 0)}));
    return is_attribute ? "" : "HOLE";
}

bool template_fill(char *text)
{
    if (!strstr(text, "{% ") || !strstr(text, "{% end"))
        return false;
    int depth = 0;
    for (char *at = text; *at; at++) {
        const char *close = *at != '{'     ? NULL
                            : at[1] == '{' ? "}}"
                            : at[1] == '%' ? "%}"
                            : at[1] == '#' ? "#}"
                                           : NULL;
        char *end = close ? strstr(at + 2, close) : NULL;
        if (!end) {
            depth += (*at == '(' || *at == '{') - (depth > 0 && (*at == ')' || *at == '}'));
            continue;
        }
        const char *fill = filling(text, at, end + 2, depth > 0);
        for (; at < end + 2; at++)
            *at = *fill ? *fill++ : is_line_end(*at) ? *at : ' ';
        at--;
    }
    return true;
}

// The line has no white space at its ends.
static bool opens_string(const char *line)
{
    return !g_str_has_prefix(line, "//") &&
           (g_pattern_match_simple("*char*= \"", line) || g_pattern_match_simple("*char*=\"", line) ||
            g_pattern_match_simple("R\"*(", line) || g_pattern_match_simple("*= R\"*(", line));
}

static bool closes_string(const char *line)
{
    return g_str_equal(line, "\";") || g_pattern_match_simple(")*\"", line) ||
           g_pattern_match_simple(")*\";", line);
}

void template_unquote(char *text)
{
    bool is_open = false;
    for (char *quote = text; (quote = strchr(quote, '"'));) {
        char *line = quote;
        while (line > text && line[-1] != '\n')
            line--;
        quote += strcspn(quote, "\r\n");
        g_autofree char *copy = g_strstrip(g_strndup(line, quote - line));
        if (!(is_open ? closes_string : opens_string)(copy))
            continue;
        memset(line, ' ', quote - line);
        is_open = !is_open;
    }
}
