// Keeps the layer in the programs that this one starts, whatever environment it gives them. All of this may
// run after vfork, so it allocates only on the stack.
#include "layer/notes.h"
#include "layer/provider.h"

#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SETTINGS = 32 };

// An entry that a child's environment must have.
typedef struct {
    char *entry;
    size_t name_length; // with the '='
    bool is_list;       // whose other items follow this one
} Setting;

static struct {
    size_t count;
    Setting settings[MAX_SETTINGS];
} needed;

// libc's own forms of the functions below.
static struct {
    void *execve, *execvpe, *fexecve, *posix_spawn, *posix_spawnp, *system, *popen;
} libc;

static void *found_once(void **function, const char *name)
{
    if (!*function)
        *function = libc_dlsym(RTLD_NEXT, name);
    return *function;
}

#define LIBC(name) ((__typeof__(name) *)found_once(&libc.name, #name))

static void need(const char *prefix, const char *value, bool is_list)
{
    char *entry;
    if (needed.count < MAX_SETTINGS && asprintf(&entry, "%s%s", prefix, value) > 0)
        needed.settings[needed.count++] = (Setting){entry, strcspn(entry, "=") + 1, is_list};
}

static __attribute__((constructor)) void remember_settings(void)
{
    (void)LIBC(execve), (void)LIBC(execvpe), (void)LIBC(fexecve);
    Dl_info self;
    if (!notes_folder() || !dladdr(&needed, &self))
        return;
    need("LD_PRELOAD=", self.dli_fname, true);
    need("ASAN_OPTIONS=", ASAN_SETTING, true);
    need("OPENCL_LAYERS=", self.dli_fname, false);
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, "CLDIAG_", strlen("CLDIAG_")) == 0)
            need(*entry, "", false);
}

static size_t count_of(char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

// The index of the setting's variable, or else the count.
static size_t find_variable(char *const *environment, const Setting *setting)
{
    size_t index = 0;
    while (environment && environment[index] &&
           strncmp(environment[index], setting->entry, setting->name_length) != 0)
        index++;
    return index;
}

static size_t room_for(char *const *given)
{
    size_t count = count_of(given), size = (count + needed.count + 1) * sizeof *given;
    for (const Setting *setting = needed.settings; setting < needed.settings + needed.count; setting++) {
        size_t index = find_variable(given, setting);
        size += setting->is_list && index < count ? strlen(setting->entry) + strlen(given[index]) + 2 : 0;
    }
    return size;
}

static char **amend(char *const *given, char **amended)
{
    size_t count = count_of(given);
    char *text = (char *)(amended + count + needed.count + 1);
    for (size_t i = 0; i < count; i++)
        amended[i] = given[i];
    amended[count] = NULL;
    for (const Setting *setting = needed.settings; setting < needed.settings + needed.count; setting++) {
        char **entry = &amended[find_variable(amended, setting)], *old = *entry;
        if (!old) {
            entry[0] = setting->entry;
            entry[1] = NULL;
        } else if (setting->is_list && strncmp(old, setting->entry, strlen(setting->entry)) != 0) {
            *entry = text;
            text = stpcpy(stpcpy(stpcpy(text, setting->entry), ":"), old + setting->name_length) + 1;
        }
    }
    return amended;
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    char **room = alloca(room_for(envp));
    return LIBC(execve)(path, argv, amend(envp, room));
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    char **room = alloca(room_for(envp));
    return LIBC(execvpe)(file, argv, amend(envp, room));
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[])
{
    char **room = alloca(room_for(envp));
    return LIBC(fexecve)(fd, argv, amend(envp, room));
}

EXPORTED int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *file_actions,
                         const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    char **room = alloca(room_for(envp));
    return LIBC(posix_spawn)(pid, path, file_actions, attrp, argv, amend(envp, room));
}

EXPORTED int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *file_actions,
                          const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    char **room = alloca(room_for(envp));
    return LIBC(posix_spawnp)(pid, file, file_actions, attrp, argv, amend(envp, room));
}

EXPORTED int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

EXPORTED int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

// The words up to a NULL are the program's arguments. Its environment may follow.
static int exec_words(__typeof__(execve) *exec, const char *path, const char *first, va_list words,
                      bool has_environment)
{
    size_t count = 1;
    va_list ahead;
    va_copy(ahead, words);
    for (const char *word = first; word; word = va_arg(ahead, const char *))
        count++;
    va_end(ahead);
    char **argv = alloca(count * sizeof *argv);
    argv[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        argv[i] = va_arg(words, char *);
    return exec(path, argv, has_environment ? va_arg(words, char **) : environ);
}

#define EXEC_WITH_WORDS(name, path, exec, has_environment)                \
    EXPORTED int name(const char *(path), const char *arg, ...)           \
    {                                                                     \
        va_list words;                                                    \
        va_start(words, arg);                                             \
        int result = exec_words(exec, path, arg, words, has_environment); \
        va_end(words);                                                    \
        return result;                                                    \
    }

EXEC_WITH_WORDS(execl, path, execve, false)
EXEC_WITH_WORDS(execle, path, execve, true)
EXEC_WITH_WORDS(execlp, file, execvpe, false)

// These two take the process's own environment, which is not the layer's to change.
static void note_if_lost(const char *command)
{
    if (!command || !needed.count)
        return;
    const char *preloaded = getenv("LD_PRELOAD"),
               *self = needed.settings[0].entry + needed.settings[0].name_length;
    if (!preloaded || !strstr(preloaded, self) || !getenv(LOG_FOLDER_VARIABLE))
        add_note(NOTE_UNSURE, "'%.*s', which a shell ran after the program had cleared its environment",
                 (int)strcspn(command, " \t\n"), command);
}

EXPORTED int system(const char *command)
{
    note_if_lost(command);
    return LIBC(system)(command);
}

EXPORTED FILE *popen(const char *command, const char *modes)
{
    note_if_lost(command);
    return LIBC(popen)(command, modes);
}
