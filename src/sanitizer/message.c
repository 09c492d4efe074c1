#include "sanitizer/message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static bool transfer(int socket, char *bytes, size_t size, bool sends)
{
    while (size > 0) {
        ssize_t done = sends ? send(socket, bytes, size, MSG_NOSIGNAL) : recv(socket, bytes, size, 0);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0)
            return false;
        bytes += done;
        size -= done;
    }
    return true;
}

static void send_header(int socket, MessageKind kind, size_t size)
{
    uint32_t header[] = {kind, size};
    transfer(socket, (char *)header, sizeof header, true);
}

void message_send(int socket, MessageKind kind, const void *bytes, size_t size)
{
    send_header(socket, kind, size);
    transfer(socket, (char *)bytes, size, true);
}

void message_send_texts(int socket, MessageKind kind, const char *const *texts, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(texts[i]) + 1;
    send_header(socket, kind, size);
    for (size_t i = 0; i < count; i++)
        transfer(socket, (char *)texts[i], strlen(texts[i]) + 1, true);
}

Message message_receive(int socket)
{
    uint32_t header[2];
    bool has_header = transfer(socket, (char *)header, sizeof header, false) && header[1] <= INT32_MAX;
    char *bytes = has_header ? calloc(header[1] + 1, 1) : NULL;
    if (bytes && transfer(socket, bytes, header[1], false))
        return (Message){header[0], bytes, header[1]};
    free(bytes);
    return (Message){MESSAGE_NONE};
}

const char *message_text(const Message *message, size_t index)
{
    size_t offset = 0;
    for (; index > 0 && offset < message->size; index--)
        offset += strlen(message->bytes + offset) + 1;
    return offset < message->size ? message->bytes + offset : "";
}

// An address has room for a hundred bytes only, so it names the folder by a descriptor.
static int open_socket(const char *folder, bool listens)
{
    int directory = open(folder, O_PATH | O_CLOEXEC);
    if (directory < 0)
        return -1;
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/service", directory);
    const struct sockaddr *any = (const struct sockaddr *)&address;
    int end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (end >= 0 && (listens ? bind(end, any, sizeof address) || listen(end, SOMAXCONN)
                             : connect(end, any, sizeof address))) {
        close(end);
        end = -1;
    }
    close(directory);
    return end;
}

int service_listen(const char *folder)
{
    return open_socket(folder, true);
}

int service_connect(const char *folder)
{
    return open_socket(folder, false);
}
