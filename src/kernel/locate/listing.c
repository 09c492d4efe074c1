#include "kernel/locate/listing.h"

#include "base/lexer.h"
#include "kernel/locate/origin.h"
#include "kernel/locate/pattern.h"
#include "kernel/locate/template.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// Whether the text so far ends between two declarations, where a gap is best left empty.
static bool ends_between_declarations(const GString *text)
{
    Lexer lexer = lexer_new((Slice){text->str, text->len});
    bool is_between = true;
    int depth = 0;
    for (Lexeme lexeme; (lexeme = lexer_next(&lexer)).kind;) {
        if (lexeme.kind == LEXEME_DIRECTIVE_END && lexer.at == lexer.end)
            return false;
        if (lexer.in_directive || lexeme.kind == LEXEME_DIRECTIVE_END)
            continue;
        depth += lexeme_is(lexeme, "{") - lexeme_is(lexeme, "}");
        is_between = depth == 0 && (lexeme_is(lexeme, ";") || lexeme_is(lexeme, "}"));
    }
    return is_between;
}

// The choice reads all the text before the gap, so a text with very many gaps goes without.
static void add_gap(Listing *listing, GString *text, bool is_file)
{
    enum { LONGEST_REREAD = 1 << 20 };
    listing->has_gaps = true;
    bool is_empty =
        is_file || (text->len * listing->parts.count < LONGEST_REREAD && ends_between_declarations(text));
    g_string_append(text, is_empty ? "\n" : GAP_NAME);
}

static ListingPart add_file(GString *text, Sources *sources, const char *file)
{
    Slice content = source_file(sources, file);
    uint32_t skipped = g_str_has_prefix(content.text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    ListingPart part = {text->len, .file = file, .origin = skipped};
    g_string_append_len(text, content.text + skipped, content.length - skipped);
    template_fill(text->str + part.offset);
    template_unquote(text->str + part.offset);
    return part;
}

static ListingPart add_bytes(GString *text, const TextPiece *piece)
{
    ListingPart part = {text->len};
    if (piece->literal && piece->literal->kind == IR_STRING) {
        part.literal = piece->literal;
        part.origin = piece->bytes - piece->literal->string->bytes;
    }
    g_string_append_len(text, piece->bytes, piece->length);
    return part;
}

Listing listing_new(Arena *arena, Sources *sources, const char *folder, const TextPiece *pieces,
                    uint32_t count)
{
    Listing listing = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    for (const TextPiece *piece = pieces; piece < pieces + count; piece++) {
        ListingPart part = {text->len};
        if (piece->kind == PIECE_BYTES)
            part = add_bytes(text, piece);
        else if (piece->kind == PIECE_FILE && piece->bytes)
            part = add_file(text, sources, piece->bytes);
        else
            add_gap(&listing, text, piece->kind == PIECE_FILE);
        LIST_PUSH(arena, &listing.parts, part);

        if (piece->kind == PIECE_FILE && !piece->bytes && !listing.missing_path) {
            g_autofree char *path = pattern_of_text(piece->path);
            listing.missing_path = pattern_text(arena, path);
        }
    }
    listing.text = arena_strndup(arena, text->str, text->len);
    listing.length = text->len;
    listing.name = count == 1 && pieces->kind == PIECE_FILE && pieces->bytes
                       ? pieces->bytes
                       : path_in(folder, "(program).cl");
    return listing;
}

Span literal_span(const IrNode *literal, uint32_t begin, uint32_t end)
{
    const IrString *string = literal->string;
    uint32_t after = 0;
    while (after < string->run_count && string->runs[after].offset <= begin)
        after++;
    if (after == 0)
        return literal->span;
    const IrStringRun *run = &string->runs[after - 1];
    if (run->span.in_macro)
        return run->span;
    uint32_t run_end = after < string->run_count ? string->runs[after].offset : string->length;
    Span span = run->span;
    span.begin = run->span.begin + begin - run->offset;
    span.end = run->span.begin + MAX(begin, MIN(end, run_end)) - run->offset;
    return span;
}

Span listing_origin(const Listing *listing, Span span)
{
    if (span.file != listing->name)
        return span;
    Span found = listing->origin ? origin_span(listing->origin, span.begin, span.end) : (Span){0};
    if (listing->shown_as)
        return found.file ? found : (Span){listing->shown_as, span.begin, span.end, .in_macro = true};
    const ListingPart *part = listing->parts.items;
    while (part + 1 < listing->parts.items + listing->parts.count && part[1].offset <= span.begin)
        part++;
    uint32_t begin = span.begin - part->offset + part->origin, end = begin + span.end - span.begin;
    if (part->literal)
        return literal_span(part->literal, begin, end);
    return (Span){part->file, begin, end, .in_macro = span.in_macro};
}
