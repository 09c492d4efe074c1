// How a program's process talks to the service. It sends a request, answers any probes, and gets a plan.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    MESSAGE_NONE, // the other side has gone
    MESSAGE_REQUEST,
    MESSAGE_PROBE,  // options and a source, whose kernel 'probe' writes a text into its buffer
    MESSAGE_ANSWER, // that text
    MESSAGE_PLAN,
} MessageKind;

enum { PROBE_ANSWER_SIZE = 1 << 16 };

// The texts of a request, in order. The first two are decimal numbers.
enum {
    REQUEST_CHECKS,
    REQUEST_ADDRESS_BITS,
    REQUEST_DEVICE,
    REQUEST_FOLDER,
    REQUEST_OPTIONS,
    REQUEST_SOURCE,
    REQUEST_TEXT_COUNT,
};

typedef struct {
    MessageKind kind;
    char *bytes; // from malloc, with a zero after them
    size_t size;
} Message;

void message_send(int socket, MessageKind kind, const void *bytes, size_t size);
// Each text keeps its closing zero.
void message_send_texts(int socket, MessageKind kind, const char *const *texts, size_t count);
Message message_receive(int socket);
// Empty where the message has no such text.
const char *message_text(const Message *message, size_t index);

// Binds a new socket to the service's address, or connects it. Gives -1 on failure.
int service_listen(const char *folder);
int service_connect(const char *folder);
