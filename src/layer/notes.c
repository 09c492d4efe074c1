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

void add_note(NoteKind kind, const char *format, ...)
{
    char path[PATH_MAX], note[PATH_MAX] = {kind};
    if (!notes_folder())
        return;
    snprintf(path, sizeof path, "%s/" NOTES_FILE, notes_folder());
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note + 1, sizeof note - 1, format, arguments);
    va_end(arguments);
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (write(descriptor, note, strlen(note) + 1) < 0)
        unlink(path); // which tells cldiag that notes were lost
    close(descriptor);
}

static __attribute__((constructor)) void count_modules(void)
{
    notes_folder();
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next)
        modules_at_start++;
}

// dl_iterate_phdr takes a lock, which a forked child may have inherited from another thread.
static __attribute__((destructor)) void note_opened_modules(void)
{
    unsigned count = 0;
    char path[PATH_MAX];
    for (const struct link_map *module = _r_debug.r_map; module && !driver; module = module->l_next)
        if (++count > modules_at_start && realpath(module->l_name, path))
            add_note(NOTE_OPENED, "%s", path);
}
