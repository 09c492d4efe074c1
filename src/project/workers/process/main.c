// cllint-worker [FOLDER [--scratch]]: parses files for cllint until its socket closes. It is the only program
// that loads libclang, whose crashes so cost one file. FOLDER is for precompiled headers.
#include "base/exit_status.h"
#include "frontend/frontend.h"
#include "ir/codec.h"
#include "project/workers/message.h"
#include "project/workers/process/overflow.h"
#include "project/workers/process/watchdog.h"
#include "project/workers/scratch.h"

#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

static int find_libclang(struct dl_phdr_info *library, size_t size G_GNUC_UNUSED, void *path)
{
    if (strstr(library->dlpi_name, "/libclang"))
        *(const char **)path = library->dlpi_name;
    return 0;
}

static void put_result(GByteArray *reply, ParseResult *result)
{
    message_put_list(reply, &result->failure, result->failure != NULL);
    if (!result->unit)
        return;
    // The result depends on the parser too, and cllint must be able to tell without loading it.
    const char *libclang = NULL;
    dl_iterate_phdr(find_libclang, &libclang);
    if (libclang)
        LIST_PUSH(&result->unit->arena, &result->dependencies, libclang);
    message_put_list(reply, result->dependencies.items, result->dependencies.count);
    message_put_list(reply, result->missing.items, result->missing.count);
    ir_encode(result->unit, reply);
    ir_unit_free(result->unit);
}

// The caller frees the items.
static Overlays get_overlays(MessageReader *reader)
{
    g_autoptr(GPtrArray) words = message_get_list(reader);
    Overlays overlays = {g_new(Overlay, words->len / 2)};
    for (unsigned index = 0; index + 1 < words->len; index += 2) {
        Slice text = {(const char *)reader->next, strtoul(words->pdata[index + 1], NULL, 10)};
        overlays.items[overlays.count++] = (Overlay){g_intern_string(words->pdata[index]), text};
        reader->next += text.length;
    }
    return overlays;
}

// `lists` keeps what the result points into.
static SharedHeaders get_shared(MessageReader *reader, GPtrArray *lists)
{
    g_autoptr(GPtrArray) libraries = message_get_list(reader);
    SharedHeaders shared = {libraries->len > 0};
    for (unsigned index = 0; index < MAX_SHARED_LAYERS; index++) {
        GPtrArray *layer = message_get_list(reader);
        g_ptr_array_add(lists, layer);
        shared.layers[index] = layer->len ? (const char *const *)layer->pdata : NULL;
    }
    return shared;
}

static GByteArray *answer(Frontend *frontend, Watchdog *watchdog, GBytes *message)
{
    MessageReader reader = message_reader(message);
    g_autoptr(GPtrArray) words = message_get_list(&reader);
    g_autoptr(GPtrArray) flags = message_get_list(&reader);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    SharedHeaders shared = get_shared(&reader, lists);
    Overlays overlays = get_overlays(&reader);
    g_assert(words->len == REQUEST_WORDS);
    ParseRequest request = {
        .file = words->pdata[REQUEST_FILE],
        .language = strtoul(words->pdata[REQUEST_LANGUAGE], NULL, 10),
        .flags = (const char *const *)flags->pdata,
        .text = strtoul(words->pdata[REQUEST_HAS_TEXT], NULL, 10) ? (const char *)reader.next : NULL,
        .length = reader.end - reader.next,
        .files_to_come = strtoul(words->pdata[REQUEST_FILES_TO_COME], NULL, 10),
        .may_put_off = strtoul(words->pdata[REQUEST_MAY_PUT_OFF], NULL, 10),
        .overlays = overlays,
        .shared = shared,
    };
    watchdog->seconds = strtoul(words->pdata[REQUEST_SECONDS], NULL, 10);
    ParseResult result = frontend_parse(frontend, &request);
    g_free(overlays.items);
    GByteArray *reply = g_byte_array_new();
    put_result(reply, &result);
    return reply;
}

static void serve(Frontend *frontend, Watchdog *watchdog)
{
    for (unsigned number = 1;; number++) {
        g_autoptr(GBytes) request = message_receive(WORKER_SOCKET);
        if (!request)
            return;
        watchdog->request = number;
        g_autoptr(GByteArray) reply = answer(frontend, watchdog, request);
        watchdog->request = 0;
        message_send(WORKER_SOCKET, reply);
    }
}

int main(int argc, char **argv)
{
    struct stat socket;
    if (fstat(WORKER_SOCKET, &socket) != 0 || !S_ISSOCK(socket.st_mode)) {
        fputs("cllint-worker is a part of cllint, which starts it\n", stderr);
        return EXIT_TROUBLE;
    }
    // Ctrl-C ends cllint, and the worker then tidies up and follows.
    signal(SIGINT, SIG_IGN);
    // Or libclang starts a thread for each file, which is slower and has the smaller stack.
    g_setenv("LIBCLANG_NOTHREADS", "1", true);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});

    const char *folder = argc > 1 ? argv[1] : NULL;
    static Watchdog watchdog;
    watchdog.scratch = argc > 2 ? folder : NULL;
    watchdog_start(&watchdog);

    Frontend *frontend = frontend_new(folder);
    overflow_watch();
    serve(frontend, &watchdog);
    frontend_free(frontend);
    if (watchdog.scratch)
        scratch_remove(watchdog.scratch);
    return EXIT_CLEAN;
}
