// Prints the IR of source files, one statement a line, for the tests and for debugging.
#include "base/source.h"
#include "frontend/frontend.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    gboolean types, spans, records, dependencies;
    char *folder;
    Sources *sources;
    GPtrArray *seen; // the records that were named
} Printer;

static const char *const kinds[] = {
    [IR_UNKNOWN] = "unknown", [IR_SIZEOF] = "sizeof",   [IR_MEMBER] = "member",  [IR_INDEX] = "index",
    [IR_DEREF] = "deref",     [IR_ADDRESS] = "address", [IR_CONDITIONAL] = "?:", [IR_CAST] = "cast",
    [IR_CALL] = "call",       [IR_FUNCTION] = "lambda", [IR_NEW] = "new",        [IR_CONSTRUCT] = "construct",
    [IR_DELETE] = "delete",   [IR_INIT] = "init",       [IR_VA_ARG] = "va_arg",  [IR_THROW] = "throw",
    [IR_BLOCK] = "block",     [IR_DECLARE] = "declare", [IR_IF] = "if",          [IR_LOOP] = "loop",
    [IR_DO] = "do",           [IR_FOR_EACH] = "each",   [IR_SWITCH] = "switch",  [IR_CASE] = "case",
    [IR_LABEL] = "label",     [IR_GOTO] = "goto",       [IR_BREAK] = "break",    [IR_CONTINUE] = "continue",
    [IR_RETURN] = "return",   [IR_TRY] = "try",         [IR_ASSIGN] = "=",       [IR_UNARY] = "",
    [IR_BINARY] = "",
};

static const char *const ops[] = {"",   "+",  "-",  "*", "/",   "%",   "<<",  ">>", "&",  "|",
                                  "^",  "==", "!=", "<", "<=",  ">",   ">=",  "&&", "||", ",",
                                  ".*", "-",  "!",  "~", "++_", "--_", "_++", "_--"};

static void print_type(Printer *p, const IrType *type)
{
    static const char *const spaces[] = {"", "global ", "local ", "constant ", "generic "};
    if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE || type->kind == TYPE_ARRAY) {
        print_type(p, type->target);
        if (type->kind == TYPE_ARRAY)
            printf("[%" PRIu64 "]", type->count);
        else
            putchar(type->kind == TYPE_POINTER ? '*' : '&');
        return;
    }
    printf("%s%s", spaces[type->space], type->kind == TYPE_UNKNOWN ? "?" : type->name);
    if (type->kind == TYPE_IMAGE)
        printf("[%s%s]", type->image_reads ? "r" : "", type->image_writes ? "w" : "");
    if (type->kind == TYPE_RECORD && type->handle)
        printf("[%s]", api_handles[type->handle].type);
    for (uint32_t i = 0; i < type->argument_count && !g_str_has_suffix(type->name, "string"); i++) {
        printf(i ? "," : "<");
        print_type(p, type->arguments[i]);
        printf(i + 1 == type->argument_count ? ">" : "");
    }
    if (type->field_count && !g_ptr_array_find(p->seen, type, NULL))
        g_ptr_array_add(p->seen, (void *)type);
}

static void print_text(const char *text, size_t length)
{
    g_autofree char *copy = g_strndup(text, length), *escaped = g_strescape(copy, NULL);
    fputs(escaped, stdout);
}

// {text} where it may be edited, and {!text} in a macro.
static void print_span(Printer *p, Span span)
{
    Slice text = source_slice(p->sources, span);
    printf("{%s", span.in_macro ? "!" : "");
    print_text(text.text, text.length);
    printf("}");
}

static bool print_leaf(Printer *p, const IrNode *node)
{
    if (node->kind == IR_INT) {
        printf("%" PRId64, node->integer);
    } else if (node->kind == IR_FLOAT) {
        printf("%#g", node->real);
    } else if (node->kind == IR_VAR || (node->kind == IR_FUNCTION && !node->count)) {
        fputs(node->kind == IR_VAR ? node->var->name : node->function->name, stdout);
    } else if (node->kind == IR_STRING) {
        putchar('"');
        print_text(node->string->bytes, node->string->length);
        putchar('"');
        for (uint32_t i = 0; p->spans && i < node->string->run_count; i++) {
            printf("@%u", node->string->runs[i].offset);
            print_span(p, node->string->runs[i].span);
        }
    } else {
        return false;
    }
    return true;
}

static void print_head(Printer *p, const IrNode *node)
{
    printf("(%s%s", ops[node->op], node->kind == IR_CALL && node->api ? "api" : kinds[node->kind]);
    if (node->is_qualified)
        printf(" qualified");
    if (node->kind == IR_DECLARE || node->kind == IR_FOR_EACH) {
        printf(" %s:", node->var->name);
        print_type(p, node->var->type);
    } else if (node->kind == IR_MEMBER) {
        printf(" .%s+%" PRIu64, node->field->name, node->field->offset);
    } else if (node->kind == IR_LABEL || node->kind == IR_GOTO) {
        printf(" %s", node->label);
    } else if (node->kind == IR_CONSTRUCT && node->function) {
        printf(" %s", node->function->name);
    } else if (node->kind == IR_CAST || node->kind == IR_CONSTRUCT || node->kind == IR_SIZEOF) {
        putchar(' ');
        print_type(p, node->kind == IR_SIZEOF ? node->measured : node->type);
    }
    if (node->kind == IR_SIZEOF)
        printf("=%" PRIu64, node->measured->size);
}

static void print_node(Printer *p, const IrNode *node, int indent)
{
    if (!node) {
        putchar('_');
        return;
    }
    if (!print_leaf(p, node)) {
        print_head(p, node);
        uint32_t count = node->count;
        while (count && !node->children[count - 1])
            count--;
        for (uint32_t i = 0; i < count; i++) {
            if (node->kind == IR_BLOCK)
                printf("\n%*s", indent + 2, "");
            else
                putchar(' ');
            print_node(p, node->children[i], indent + 2 * (node->kind == IR_BLOCK));
        }
        putchar(')');
    }
    if (p->types && node->kind < IR_BLOCK) {
        putchar(':');
        print_type(p, node->type);
    }
    if (p->spans && node->kind < IR_BLOCK && node->kind != IR_STRING)
        print_span(p, node->span);
}

static void print_function(Printer *p, const IrFunction *function)
{
    printf("%s%s%s %s(", function->is_incomplete ? "incomplete " : "",
           function->is_noreturn ? "noreturn " : "", function->is_kernel ? "kernel" : "function",
           function->name);
    for (uint32_t i = 0; i < function->param_count; i++) {
        printf("%s%s:", i ? ", " : "", function->vars[i]->name);
        print_type(p, function->vars[i]->type);
    }
    putchar(')');
    const uint32_t *size = function->required_group_size;
    if (size[0])
        printf(" group %u,%u,%u", size[0], size[1], size[2]);
    if (function->overrides)
        printf(" overrides");
    putchar(' ');
    print_node(p, function->body, 0);
    putchar('\n');
}

static void print_record(Printer *p, const IrType *type)
{
    printf("record %s=%" PRIu64 "%s", type->name, type->size, type->destructor ? " destructor" : "");
    for (uint32_t i = 0; i < type->field_count; i++) {
        printf(" .%s+%" PRIu64 ":", type->fields[i].name, type->fields[i].offset);
        print_type(p, type->fields[i].type);
        if (p->spans)
            print_span(p, type->fields[i].type_span);
    }
    putchar('\n');
}

static void print_result(Printer *p, const ParseResult *result)
{
    const IrUnit *unit = result->unit;
    if (unit->target_version)
        printf("target %u\n", unit->target_version);
    if (unit->uses_exceptions)
        puts("exceptions");
    for (uint32_t i = 0; i < unit->errors.count; i++) {
        Span span = unit->errors.items[i].span;
        printf("error %s:%u: %s\n", span.file ? strrchr(span.file, '/') + 1 : "",
               source_position(p->sources, span.file, span.begin).line, unit->errors.items[i].message);
    }
    for (uint32_t i = 0; i < result->missing.count; i++)
        printf("missing %s\n", result->missing.items[i]);
    for (uint32_t i = 0; p->dependencies && i < result->dependencies.count; i++)
        printf("depends %s\n", result->dependencies.items[i]);
    if (p->dependencies)
        printf("precompiled %u\n", result->precompiled_layers);
    for (uint32_t i = 0; i < unit->globals.count; i++) {
        printf("global %s:", unit->globals.items[i]->link);
        print_type(p, unit->globals.items[i]->type);
        putchar(' ');
        print_node(p, unit->globals.items[i]->initializer, 0);
        putchar('\n');
    }
    for (uint32_t i = 0; i < unit->functions.count; i++)
        print_function(p, unit->functions.items[i]);
    for (unsigned i = 0; p->records && i < p->seen->len; i++)
        print_record(p, p->seen->pdata[i]);
    g_ptr_array_set_size(p->seen, 0);
}

static bool print_file(Printer *p, Frontend *frontend, const char *name, char **flags, unsigned files_to_come)
{
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    IrLanguage language = g_str_has_suffix(path, ".c")    ? LANGUAGE_C
                          : g_str_has_suffix(path, ".cl") ? LANGUAGE_OPENCL
                                                          : LANGUAGE_CXX;
    ParseRequest request = {path, language, (const char *const *)flags, .files_to_come = files_to_come};
    ParseResult result = frontend_parse(frontend, &request);
    if (!result.unit) {
        fprintf(stderr, "%s: %s\n", name, result.failure);
        return false;
    }
    print_result(p, &result);
    ir_unit_free(result.unit);
    return true;
}

int main(int argc, char **argv)
{
    char **flags = argv;
    while (*flags && !g_str_equal(*flags, "--"))
        flags++;
    argc = flags - argv;
    flags += *flags != NULL;

    Printer p = {0};
    GOptionEntry entries[] = {
        {"types", 't', 0, G_OPTION_ARG_NONE, &p.types, "Print the type of each expression"},
        {"spans", 's', 0, G_OPTION_ARG_NONE, &p.spans, "Print the text of each expression"},
        {"records", 'r', 0, G_OPTION_ARG_NONE, &p.records, "Print the layouts of structs"},
        {"dependencies", 'd', 0, G_OPTION_ARG_NONE, &p.dependencies, "Print the files that were read"},
        {"cache", 'c', 0, G_OPTION_ARG_FILENAME, &p.folder, "Keep precompiled headers here", "FOLDER"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("FILE... [-- FLAG...]");
    g_option_context_add_main_entries(context, entries, NULL);
    bool is_fine = g_option_context_parse(context, &argc, &argv, NULL);

    Frontend *frontend = frontend_new(p.folder);
    p.sources = sources_new();
    p.seen = g_ptr_array_new();
    for (int i = 1; is_fine && i < argc; i++)
        is_fine = print_file(&p, frontend, argv[i], flags, argc - i);
    g_ptr_array_unref(p.seen);
    sources_free(p.sources);
    frontend_free(frontend);
    g_free(p.folder);
    return !is_fine;
}
