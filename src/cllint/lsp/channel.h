// JSON messages behind Content-Length headers, to and from an editor or an analyser. A channel buffers both
// ways, so that a slow reader on the other side never stops us from reading.
#pragma once

#include "report/json.h"

#include <stdbool.h>

typedef struct {
    int input, output;
    GString *inbox, *outbox;
    size_t taken, sent; // of those
} Channel;

Channel channel_new(int input, int output);
// Leaves the descriptors open.
void channel_clear(Channel *channel);

// Reads what has come, and waits only if nothing has. False at the end of the input.
bool channel_read(Channel *channel);
// False where no whole message has been read. The message is NULL where it is malformed.
bool channel_take(Channel *channel, cJSON **message);

// Queues the message, and deletes it.
void channel_put(Channel *channel, cJSON *message);
// Writes as much as poll() promises room for. These two are false once the other side has gone.
bool channel_write(Channel *channel);
bool channel_flush(Channel *channel);

static inline bool channel_has_output(const Channel *channel)
{
    return channel->outbox->len > 0;
}
