#include "cllint/lsp/channel.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_HEADER = 4096, LONGEST_MESSAGE = 256 << 20 };

#define LENGTH_FIELD "Content-Length:"
#define HEADER_END "\r\n\r\n"

Channel channel_new(int input, int output)
{
    return (Channel){input, output, g_string_new(NULL), g_string_new(NULL)};
}

void channel_clear(Channel *channel)
{
    g_string_free(channel->inbox, TRUE);
    g_string_free(channel->outbox, TRUE);
}

bool channel_read(Channel *channel)
{
    g_string_erase(channel->inbox, 0, (gssize)channel->taken);
    channel->taken = 0;
    char bytes[1 << 16];
    ssize_t length = read(channel->input, bytes, sizeof bytes);
    if (length > 0)
        g_string_append_len(channel->inbox, bytes, length);
    return length > 0 || (length < 0 && (errno == EINTR || errno == EAGAIN));
}

// The field may follow the remains of a message that had a bad header. Negative where there is none.
static int64_t content_length(const char *header, const char *end)
{
    for (const char *at = end; at-- > header;) {
        if (g_ascii_strncasecmp(at, LENGTH_FIELD, strlen(LENGTH_FIELD)) != 0)
            continue;
        char *rest;
        int64_t length = g_ascii_strtoll(at + strlen(LENGTH_FIELD), &rest, 10);
        return rest <= end && rest[strspn(rest, " \t")] == '\r' && length <= LONGEST_MESSAGE ? length : -1;
    }
    return -1;
}

// cJSON would end a string at "\u0000". The compiler reads a zero as a space, and the offsets stay.
static void blank_zeros(char *at, const char *end)
{
    for (; at < end && (at = memchr(at, '\\', end - at)); at += 2)
        if (end - at >= 6 && memcmp(at, "\\u0000", 6) == 0)
            at[4] = '2';
}

bool channel_take(Channel *channel, cJSON **message)
{
    char *header = channel->inbox->str + channel->taken;
    size_t available = channel->inbox->len - channel->taken;
    char *body = memmem(header, available, HEADER_END, strlen(HEADER_END));
    if (!body) {
        channel->taken += available - MIN(available, LONGEST_HEADER);
        return false;
    }
    int64_t length = content_length(header, body);
    body += strlen(HEADER_END);
    if (length > header + available - body)
        return false;
    char *end = body + MAX(length, 0);
    channel->taken = end - channel->inbox->str;
    blank_zeros(body, end);
    *message = length > 0 ? cJSON_ParseWithLength(body, length) : NULL;
    return true;
}

void channel_put(Channel *channel, cJSON *message)
{
    char *text = cJSON_PrintUnformatted(message);
    g_string_append_printf(channel->outbox, LENGTH_FIELD " %zu" HEADER_END, strlen(text));
    g_string_append(channel->outbox, text);
    cJSON_free(text);
    cJSON_Delete(message);
}

static bool write_some(Channel *channel, size_t most)
{
    GString *outbox = channel->outbox;
    ssize_t length =
        write(channel->output, outbox->str + channel->sent, MIN(outbox->len - channel->sent, most));
    bool is_open = length >= 0 || errno == EINTR || errno == EAGAIN;
    channel->sent += MAX(length, 0);
    if (channel->sent == outbox->len || !is_open) {
        g_string_truncate(outbox, 0);
        channel->sent = 0;
    }
    return is_open;
}

bool channel_write(Channel *channel)
{
    return write_some(channel, PIPE_BUF);
}

bool channel_flush(Channel *channel)
{
    while (channel_has_output(channel))
        if (!write_some(channel, SSIZE_MAX))
            return false;
    return true;
}
