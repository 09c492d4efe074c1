// cllint-rewriter "CHECKS ADDRESS_BITS VERSION HAS_GENERIC" SOURCE PLAN: makes a plan of a preprocessed
// source.
#include "base/exit_status.h"
#include "sanitizer/rewriter/rewriter.h"

#include <stdio.h>

enum { SETTING_CHECKS, SETTING_ADDRESS_BITS, SETTING_VERSION, SETTING_HAS_GENERIC, SETTING_COUNT };

// as_float() and its like are macros in clang, within which nodes have no places of their own.
static char *declare_reinterpretations(const char *source)
{
    static const char *const types[] = {"char", "uchar", "short", "ushort", "int",   "uint",
                                        "long", "ulong", "half",  "float",  "double"};
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    GString *text = g_string_new(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    size_t count = G_N_ELEMENTS(types) * G_N_ELEMENTS(widths);
    for (size_t to = 0; to < count; to++) {
        g_autofree char *type =
            g_strconcat(types[to / G_N_ELEMENTS(widths)], widths[to % G_N_ELEMENTS(widths)], NULL);
        g_autofree char *use = g_strdup_printf("as_%s ", type);
        if (!strstr(source, use))
            continue;
        g_string_append_printf(text, "#undef as_%s\n", type);
        for (size_t from = 0; from < count; from++)
            g_string_append_printf(text, "%s __attribute__((overloadable)) as_%s(%s%s);\n", type, type,
                                   types[from / G_N_ELEMENTS(widths)], widths[from % G_N_ELEMENTS(widths)]);
    }
    return g_string_free(text, FALSE);
}

static CXTranslationUnit parse(Rewriter *r, CXIndex index, const unsigned *settings)
{
    g_autofree char *declarations = declare_reinterpretations(r->text);
    struct CXUnsavedFile files[] = {{"/cllint/program.cl", r->text, strlen(r->text)},
                                    {"/cllint/declarations.h", declarations, strlen(declarations)}};
    bool is_generic_optional =
        settings[SETTING_VERSION] > 200 || (settings[SETTING_VERSION] == 200 && !r->has_generic);
    const char *without_generic =
        "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue";
    const char *flags[] = {
        "-xcl",
        "-w",
        "-nostdlibinc",
        "-fno-spell-checking",
        ("-resource-dir=" CLANG_INCLUDE_DIR "/.."),
        ("-isystem" CLANG_INCLUDE_DIR),
        "-Wno-error=incompatible-pointer-types",
        "-Wno-error=int-conversion",
        "-Wno-error=implicit-int",
        "-Xclang",
        "-include/cllint/declarations.h",
        settings[SETTING_ADDRESS_BITS] == 32 ? "--target=spir" : "--target=spir64",
        is_generic_optional ? "-cl-std=CL3.0"
        : r->has_generic    ? "-cl-std=CL2.0"
                            : "-cl-std=CL1.2",
        "-Xclang",
        is_generic_optional && !r->has_generic ? without_generic : "-cl-ext=+all",
    };
    return clang_parseTranslationUnit(index, files[0].Filename, flags, G_N_ELEMENTS(flags), files,
                                      G_N_ELEMENTS(files), 0);
}

static void refuse_errors(Rewriter *r, CXTranslationUnit unit)
{
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(set); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(set, i);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            continue;
        Node *place = ARENA_NEW(&r->arena, Node);
        clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), NULL, NULL, NULL, &place->begin);
        place->end = place->begin + 1;
        CXString message = clang_getDiagnosticSpelling(diagnostic);
        refuse(r, place, TEXT("libclang cannot read it: %s", clang_getCString(message)));
        clang_disposeString(message);
    }
}

int main(int argc, char **argv)
{
    g_autofree char *source = NULL;
    if (argc != 4 || !g_file_get_contents(argv[2], &source, NULL, NULL)) {
        fputs("cllint-rewriter is a part of 'cldiag --run --sanitize'\n", stderr);
        return EXIT_TROUBLE;
    }
    unsigned settings[SETTING_COUNT];
    for (size_t i = 0; i < SETTING_COUNT; i++)
        settings[i] = g_ascii_strtoull(argv[1], &argv[1], 10);

    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL), functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) texts = g_string_new(NULL), temporaries = g_string_new(NULL);
    Rewriter rewriter = {.text = source,
                         .checks = settings[SETTING_CHECKS],
                         .has_generic = settings[SETTING_HAS_GENERIC],
                         .variables = variables,
                         .functions = functions,
                         .texts = texts,
                         .temporaries = temporaries};
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = parse(&rewriter, index, settings);
    bool is_written = false;
    if (unit) {
        refuse_errors(&rewriter, unit);
        rewriter.root = tree_build(&rewriter.arena, unit, source);
        g_autoptr(GByteArray) plan = write_plan(&rewriter);
        is_written = g_file_set_contents_full(
            argv[3], (const char *)plan->data, plan->len,
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
        clang_disposeTranslationUnit(unit);
    }
    clang_disposeIndex(index);
    arena_clear(&rewriter.arena);
    return is_written ? EXIT_CLEAN : EXIT_TROUBLE;
}
