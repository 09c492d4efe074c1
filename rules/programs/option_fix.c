#include "rules/programs/option_fix.h"

#include "kernel/locate/listing.h"

#include <string.h>

void offer_option(Diagnostic *d, const Text *options, const char *wrong, const char *right)
{
    size_t length = strlen(wrong);
    for (uint32_t i = 0; options && i < options->count; i++) {
        const TextPiece *piece = &options->pieces[i];
        const char *word = piece->literal ? memmem(piece->bytes, piece->length, wrong, length) : NULL;
        uint32_t begin = word ? word - piece->literal->string->bytes : 0;
        Span span = word ? literal_span(piece->literal, begin, begin + length) : (Span){0};
        if (span.end - span.begin == length) {
            fix_replace(*right ? unsafe_fix(d, "write '%s'", right) : unsafe_fix(d, "drop the option"), span,
                        "%s", right);
            return;
        }
    }
}
