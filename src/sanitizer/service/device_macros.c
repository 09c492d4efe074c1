// The probe's text and the cache have one form: a line "question=value", or the question alone for no value.
#include "sanitizer/service/device_macros.h"

#include "base/hash.h"
#include "sanitizer/message.h"

#include <inttypes.h>
#include <stdlib.h>

static void read_answers(DeviceMacros *macros, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *value = strchr(*line, '=');
        if (value)
            *value++ = 0;
        g_hash_table_insert(macros->answers, (void *)g_intern_string(*line), g_strdup(value));
    }
}

static void save_answers(const DeviceMacros *macros)
{
    g_autoptr(GString) text = g_string_new(NULL);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, macros->answers);
    for (void *question, *value; g_hash_table_iter_next(&entries, &question, &value);)
        g_string_append_printf(text, "%s%s%s\n", (char *)question, value ? "=" : "",
                               value ? (char *)value : "");
    g_file_set_contents(macros->path, text->str, (gssize)text->len, NULL);
}

DeviceMacros device_macros_open(const char *cache, const char *device, const char *options, int socket)
{
    char *path = g_strdup_printf("%s/%016" PRIx64 ".macros", cache,
                                 hash_text(hash_text(hash_text(0, CLLINT_VERSION), device), options));
    DeviceMacros macros = {g_hash_table_new_full(NULL, NULL, NULL, g_free), path, options, socket};
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        read_answers(&macros, text);
    return macros;
}

void device_macros_clear(DeviceMacros *macros)
{
    g_hash_table_unref(macros->answers);
    g_free(macros->path);
}

bool device_macros_learn(DeviceMacros *macros, const char *const *questions, size_t count)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        const char *question = g_intern_string(questions[i]);
        if (g_hash_table_contains(macros->answers, question))
            continue;
        g_hash_table_insert(macros->answers, (void *)question, NULL);
        g_string_append_printf(lines, "#%s %s\nCLDIAG_TEXT(%s) \"=\" CLDIAG_VALUE(%s) \"\\n\"\n#endif\n",
                               strchr(question, '(') ? "if" : "ifdef", question, question,
                               strchr(question, '(') ? "1" : question);
    }
    if (!lines->len)
        return true;
    g_autofree char *source =
        g_strdup_printf("#define CLDIAG_TEXT(x) #x\n"
                        "#define CLDIAG_VALUE(x) CLDIAG_TEXT(x)\n"
                        "__constant char text[] = \"" GENERIC_POINTERS "=\\n\"\n%s;\n"
                        "__kernel void probe(__global char *out)\n"
                        "{\n"
                        "    for (uint i = 0; i < sizeof text && i < %d; i++)\n"
                        "        out[i] = text[i];\n"
                        "    if (__builtin_types_compatible_p(int *, __private int *))\n"
                        "        out[%zu] = '\\n';\n"
                        "}\n",
                        lines->str, PROBE_ANSWER_SIZE, strlen(GENERIC_POINTERS));
    message_send_texts(macros->socket, MESSAGE_PROBE, (const char *[]){macros->options, source}, 2);
    Message answer = message_receive(macros->socket);
    if (answer.kind == MESSAGE_ANSWER) {
        read_answers(macros, answer.bytes);
        save_answers(macros);
    }
    free(answer.bytes);
    return answer.kind == MESSAGE_ANSWER;
}

const char *device_macro(const DeviceMacros *macros, const char *name)
{
    return g_hash_table_lookup(macros->answers, g_intern_string(name));
}
