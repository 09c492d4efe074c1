// Preloaded into cllint's workers, it adds up the processor time that goes into loading libclang and into its
// compiler. Each worker appends its seconds to the file that LIBCLANG_CLOCK names.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void *clang_createIndex(int excludes, int displays);
void *clang_parseTranslationUnit(void *index, const char *file, const char *const *flags, int flag_count,
                                 void *unsaved, unsigned unsaved_count, unsigned options);
int clang_saveTranslationUnit(void *unit, const char *file, unsigned options);
void clang_disposeTranslationUnit(void *unit);

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static double spent;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

// All that comes before it is the loading.
void *clang_createIndex(int excludes, int displays)
{
    void *index = REAL(clang_createIndex)(excludes, displays);
    spent = now();
    return index;
}

void *clang_parseTranslationUnit(void *index, const char *file, const char *const *flags, int flag_count,
                                 void *unsaved, unsigned unsaved_count, unsigned options)
{
    spent -= now();
    void *unit =
        REAL(clang_parseTranslationUnit)(index, file, flags, flag_count, unsaved, unsaved_count, options);
    spent += now();
    return unit;
}

int clang_saveTranslationUnit(void *unit, const char *file, unsigned options)
{
    spent -= now();
    int error = REAL(clang_saveTranslationUnit)(unit, file, options);
    spent += now();
    return error;
}

void clang_disposeTranslationUnit(void *unit)
{
    spent -= now();
    REAL(clang_disposeTranslationUnit)(unit);
    spent += now();
}

__attribute__((destructor)) static void write_total(void)
{
    const char *path = getenv("LIBCLANG_CLOCK");
    FILE *file = spent > 0 && path ? fopen(path, "a") : NULL;
    if (file) {
        fprintf(file, "%f\n", spent);
        fclose(file);
    }
}
