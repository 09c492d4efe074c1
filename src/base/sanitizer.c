// GLib drops its table of interned strings on purpose each time that it outgrows one, since other threads may
// still read it. LeakSanitizer cannot see far enough into GLib for a suppression to name that, so in a
// sanitized build it looks away while the tables are made: as the libraries start, and in g_intern_string().
// That is therefore the one function by which we intern.
#include <glib.h>

#ifdef CLLINT_SANITIZE
#include <sanitizer/lsan_interface.h>

__attribute__((used, section(".preinit_array"))) static void (*before_libraries)(void) = __lsan_disable;

__attribute__((constructor)) static void after_libraries(void)
{
    __lsan_enable();
}

// The linker sends every call here.
const char *__real_g_intern_string(const char *text);
const char *__wrap_g_intern_string(const char *text);

const char *__wrap_g_intern_string(const char *text)
{
    __lsan_disable();
    const char *interned = __real_g_intern_string(text);
    __lsan_enable();
    return interned;
}
#endif
