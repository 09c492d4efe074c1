// What passes between cllint and a worker. A message is some lists of words, and then raw bytes.
#pragma once

#include "frontend/frontend.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// The worker's end of the socket.
enum { WORKER_SOCKET = 3 };

// What one file may cost a worker, and how the worker exits when it gives up.
enum { WORKER_IDLE_SECONDS = 5, WORKER_MEMORY_MIB = 2048 };
typedef enum { WORKER_OUT_OF_TIME = 70, WORKER_STUCK, WORKER_OUT_OF_MEMORY, WORKER_OUT_OF_STACK } WorkerExit;

// A request is these words, the flags, the shared headers, the file and the length of each overlay, their
// texts, and its own text.
enum {
    REQUEST_FILE,
    REQUEST_LANGUAGE,
    REQUEST_HAS_TEXT,
    REQUEST_FILES_TO_COME,
    REQUEST_MAY_PUT_OFF,
    REQUEST_SECONDS,
    REQUEST_WORDS
};
// A reply is the failure (a list of one or none), the files read, the missing includes, and the unit.
// For a file that is put off it is one empty list.
enum { EMPTY_LIST_LENGTH = 1 };

typedef struct {
    const uint8_t *next, *end;
} MessageReader;

// No word may be empty.
void message_put_list(GByteArray *message, const char *const *words, size_t count);
void message_put_shared(GByteArray *message, SharedHeaders shared);
// The words point into the message, and NULL follows the last.
GPtrArray *message_get_list(MessageReader *reader);

bool message_send(int socket, const GByteArray *message);
// NULL once the other side has gone.
GBytes *message_receive(int socket);

static inline MessageReader message_reader(GBytes *message)
{
    size_t length;
    const uint8_t *bytes = g_bytes_get_data(message, &length);
    return (MessageReader){bytes, bytes + length};
}
