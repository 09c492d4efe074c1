// Appends notes to one file that all processes share. A process that ends without having reached the layer
// lists the libraries that it opened, which tells one that made no OpenCL call from one that was not seen.
#include "layer/notes.h"

#include "layer/layer.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static unsigned modules_at_start;

// The constructors of the program's libraries run before the layer's, and may call OpenCL.
const char *notes_folder(void)
{
    static char folder[PATH_MAX - 32];
    const char *given = folder[0] ? NULL : secure_getenv(LOG_FOLDER_VARIABLE);
    if (given && strlen(given) < sizeof folder)
        memcpy(folder, given, strlen(given) + 1);
    return folder[0] ? folder : NULL;
}

static void add_note(NoteKind kind, const char *text)
{
    char path[PATH_MAX], note[PATH_MAX];
    if (!notes_folder())
        return;
    snprintf(path, sizeof path, "%s/" NOTES_FILE, notes_folder());
    snprintf(note, sizeof note, "%c%s", kind, text);
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (write(descriptor, note, strlen(note) + 1) < 0)
        unlink(path); // which tells cldiag that notes were lost
    close(descriptor);
}

void note_missed(const char *format, ...)
{
    char text[PATH_MAX - 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_note(NOTE_MISSED, text);
}

static int note_if_opened(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    char path[PATH_MAX];
    if (++*(unsigned *)data > modules_at_start && realpath(module->dlpi_name, path))
        add_note(NOTE_OPENED, path);
    return 0;
}

static __attribute__((constructor)) void note_start(void)
{
    unsigned count = 0;
    modules_at_start = UINT_MAX;
    dl_iterate_phdr(note_if_opened, &count);
    modules_at_start = count;
    notes_folder();
}

static __attribute__((destructor)) void note_end(void)
{
    if (!driver)
        dl_iterate_phdr(note_if_opened, &(unsigned){0});
}
