// Each word ends with a zero, and a list with an empty word. On the socket, a message follows its length.
#include "project/workers/message.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

void message_put_list(GByteArray *message, const char *const *words, size_t count)
{
    for (size_t index = 0; index < count; index++)
        g_byte_array_append(message, (const uint8_t *)words[index], strlen(words[index]) + 1);
    g_byte_array_append(message, (const uint8_t *)"", 1);
}

void message_put_shared(GByteArray *message, SharedHeaders shared)
{
    message_put_list(message, (const char *[]){"libraries"}, shared.has_libraries);
    for (unsigned index = 0; index < MAX_SHARED_LAYERS; index++) {
        const char *const *layer = shared.layers[index];
        message_put_list(message, layer, layer ? g_strv_length((char **)layer) : 0);
    }
}

GPtrArray *message_get_list(MessageReader *reader)
{
    GPtrArray *words = g_ptr_array_new();
    const uint8_t *end;
    while ((end = memchr(reader->next, 0, reader->end - reader->next))) {
        const uint8_t *word = reader->next;
        reader->next = end + 1;
        if (word == end)
            break;
        g_ptr_array_add(words, (void *)word);
    }
    g_ptr_array_add(words, NULL);
    words->len--;
    return words;
}

static bool transfer(int socket, void *bytes, size_t length, bool is_sending)
{
    for (char *next = bytes; length > 0;) {
        ssize_t done = is_sending ? send(socket, next, length, MSG_NOSIGNAL) : recv(socket, next, length, 0);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0)
            return false;
        next += done;
        length -= done;
    }
    return true;
}

bool message_send(int socket, const GByteArray *message)
{
    uint32_t length = message->len;
    return transfer(socket, &length, sizeof length, true) && transfer(socket, message->data, length, true);
}

GBytes *message_receive(int socket)
{
    uint32_t length;
    if (!transfer(socket, &length, sizeof length, false) || length == 0)
        return NULL;
    g_autofree void *bytes = g_malloc(length);
    return transfer(socket, bytes, length, false) ? g_bytes_new_take(g_steal_pointer(&bytes), length) : NULL;
}
