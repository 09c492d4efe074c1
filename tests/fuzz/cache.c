// A cache entry whose checksum holds, which is also a worker's reply: lists of words, and then a unit of IR.
// Whatever is accepted must survive being written and read again.
#include "fuzz.h"
#include "ir/codec.h"
#include "project/workers/message.h"

// NULL where the bytes are refused.
static GBytes *rewrite(MessageReader reader)
{
    IrUnit unit = {0};
    if (!ir_decode(reader.next, reader.end - reader.next, &unit))
        return NULL;
    GByteArray *written = g_byte_array_new();
    ir_encode(&unit, written);
    arena_clear(&unit.arena);
    return g_byte_array_free_to_bytes(written);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    enum { REPLY_LISTS = 3 };
    MessageReader reader = {bytes, bytes + length};
    for (int list = 0; list < REPLY_LISTS; list++) {
        g_autoptr(GPtrArray) words = message_get_list(&reader);
        for (guint i = 0; i < words->len; i++)
            touch(words->pdata[i]);
    }
    g_autoptr(GBytes) once = rewrite(reader);
    if (once) {
        g_autoptr(GBytes) twice = rewrite(message_reader(once));
        g_assert(twice && g_bytes_equal(once, twice));
    }
    return 0;
}
