// Lexes a listing and the headers that it includes, and searches the tokens.
#include "kernel/parse/outline.h"

enum { MAX_FILES = 256 };

typedef struct {
    Outline *outline;
    Arena *arena;
    const Finder *finder;
    Anchors anchors;
} Reader;

static OutlineFile *file_of(const Outline *outline, const char *path)
{
    for (uint32_t i = 0; i < outline->files.count; i++)
        if (outline->files.items[i]->path == path)
            return outline->files.items[i];
    return NULL;
}

// Where the options do not lead to a header, the program's working folder or an unknown option does.
static const char *find_header(Reader *reader, const char *includer, const char *name)
{
    Outline *outline = reader->outline;
    const char *path = path_existing(reader->finder, path_parent(includer), name, G_FILE_TEST_IS_REGULAR);
    for (uint32_t i = 0; !path && i < outline->include_dirs.count; i++)
        path = path_existing(reader->finder, outline->include_dirs.items[i], name, G_FILE_TEST_IS_REGULAR);
    if (path)
        return path;
    path = finder_find_file(reader->finder, &reader->anchors, name);
    if (!path || !g_str_has_suffix(path, name) || strlen(path) == strlen(name))
        return NULL;
    LIST_PUSH(reader->arena, &outline->include_dirs,
              arena_strndup(reader->arena, path, strlen(path) - strlen(name)));
    return path;
}

static OutlineFile *read_file(Reader *reader, const char *path, Slice text);

// `lexer` stands after "#include".
static OutlineFile *read_include(Reader *reader, const char *includer, Lexer lexer)
{
    const char *open = lexer_next(&lexer).text.text;
    if (open == lexer.end || (*open != '"' && *open != '<'))
        return NULL;
    const char *close = memchr(open + 1, *open == '<' ? '>' : '"', lexer.end - open - 1);
    if (!close || reader->outline->files.count == MAX_FILES)
        return NULL;
    const char *path =
        find_header(reader, includer, arena_strndup(reader->arena, open + 1, close - open - 1));
    if (!path || file_of(reader->outline, path))
        return NULL;
    return read_file(reader, path, source_file(reader->finder->sources, path));
}

static OutlineFile *read_file(Reader *reader, const char *path, Slice text)
{
    OutlineFile *file = ARENA_NEW(reader->arena, OutlineFile);
    file->path = path;
    LIST_PUSH(reader->arena, &reader->outline->files, file);
    // So that every real token has one before it.
    LIST_PUSH(reader->arena, &file->tokens, (Token){LEXEME_MARK, ';'});

    Lexer lexer = lexer_new(text);
    Token token;
    do {
        Lexeme lexeme = lexer_next(&lexer);
        token = (Token){lexeme.kind, .offset = lexeme.text.text - text.text};
        if (lexeme.kind == LEXEME_MARK)
            token.mark = *lexeme.text.text;
        if (lexeme.kind == LEXEME_NAME || lexeme.kind == LEXEME_DIRECTIVE ||
            (lexeme.kind == LEXEME_LITERAL && lexer.in_directive))
            token.name = slice_name(lexeme.text);
        if (lexeme.kind == LEXEME_DIRECTIVE && lexeme_is(lexeme, "include"))
            token.included = read_include(reader, path, lexer);
        reader->outline->pastes_tokens |= token.mark == '#';
        LIST_PUSH(reader->arena, &file->tokens, token);
    } while (token.kind != LEXEME_END);
    return file;
}

void outline_read(Outline *outline, Arena *arena, const Finder *finder, const Anchors *anchors,
                  const Listing *listing)
{
    Reader reader = {outline, arena, finder};
    for (uint32_t i = 0; i < listing->parts.count; i++)
        anchors_add(&reader.anchors, listing->parts.items[i].file);
    for (const char *const *anchor = anchors->files; *anchor; anchor++)
        anchors_add(&reader.anchors, *anchor);
    read_file(&reader, listing->name, (Slice){listing->text, listing->length});
}

static Token *first_from(const OutlineFile *file, uint32_t offset)
{
    uint32_t low = 1, high = file->tokens.count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (file->tokens.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &file->tokens.items[low];
}

TokenRange outline_tokens(const Outline *outline, Span span)
{
    const OutlineFile *file = file_of(outline, span.file);
    if (!file)
        return (TokenRange){0};
    return (TokenRange){file->tokens.items, first_from(file, span.begin), first_from(file, span.end)};
}

const Token *outline_find(const Outline *outline, const char *name,
                          bool (*test)(const Token *token, const void *data), const void *data)
{
    for (uint32_t i = 0; i < outline->files.count; i++)
        for (const Token *token = outline->files.items[i]->tokens.items; token->kind; token++)
            if (token->name == name && test(token, data))
                return token;
    return NULL;
}
