// A survey as text: the answer on one screen, and with --verbose all that it rests on.
#include "cldiag/zero-copy/answer.h"
#include "cldiag/zero-copy/show.h"
#include "cldiag/zero-copy/verdict.h"

#include <math.h>

enum { BAR_WIDTH = 24 };

static void print_verdict(Results *out, Verdict verdict, const char *text, int width)
{
    const Palette *palette = out->palette;
    const char *colour = (const char *[]){palette->yellow, palette->green, palette->red}[verdict];
    fprintf(out->stream, "%s%-*s%s", colour, width, text, palette->reset);
}

static void print_rule(Results *out, const Survey *survey)
{
    SharingRule rule = sharing_rule(survey);
    const Trial *aligned = survey_headline(survey, &strategies[STRATEGY_USE_HOST_PTR]);
    if (rule.alignment == sizeof(cl_uint) && rule.size_multiple == sizeof(cl_uint))
        results_print(out, "  CL_MEM_USE_HOST_PTR shares memory at any alignment and size "
                           "(measured down to 4 bytes).\n");
    else if (rule.alignment)
        results_print(
            out,
            "  CL_MEM_USE_HOST_PTR shares memory when the pointer is a multiple of %zu and the size a "
            "multiple of %zu (measured).\n",
            rule.alignment, rule.size_multiple);
    else if (!survey->failure && aligned && trial_verdict(aligned) == VERDICT_COPY)
        results_print(out, "  CL_MEM_USE_HOST_PTR copies even page-aligned memory.\n");
}

static void print_summary(Results *out, const Survey *survey)
{
    static const char *const answers[] = {"Whether zero-copy is possible is unknown.",
                                          "Zero-copy is possible.", "No buffer is zero-copy on this device."};
    const Abilities *abilities = &survey->abilities;
    Verdict verdict = survey_verdict(survey);
    results_print(out, "  ");
    print_verdict(out, verdict, answers[verdict], 0);
    results_print(out, "\n");
    print_rule(out, survey);
    const Trial *choice = survey_choice(survey);
    if (choice && trial_flushes(choice))
        results_print(out, "  Memory is shared but caches are not, so each map and unmap flushes them. "
                           "Map only the bytes that you need.\n");
    if (survey->failure)
        results_print(out, "  The results are incomplete: %s.\n", survey->failure);
    if (abilities->known && !abilities->executes)
        results_print(out, "  Only hints count here%s: %s.\n",
                      abilities->has_hints ? "" : ", and there are none", abilities->why_no_kernels);
    if (abilities->known && abilities->size < survey->size_asked)
        results_print(out,
                      "  The size was cut from %s to %s, to fit the device and the host's free memory.\n",
                      size_text(survey->size_asked).text, size_text(abilities->size).text);
}

static void print_bar(Results *out, double seconds, double longest)
{
    results_print(out, "%10s  ", time_text(seconds).text);
    const char *block = g_get_charset(NULL) ? "█" : "#";
    for (int i = 0; i < ceil(BAR_WIDTH * seconds / longest); i++)
        fputs(block, out->stream);
}

static const char *mark(const Evidence *evidence)
{
    return evidence->flushes ? "flush" : (const char *[]){"-", "shared", "copy"}[evidence->says];
}

static void print_row(Results *out, const Trial *trial, double longest)
{
    results_print(out, "  %-19s", trial->strategy->name);
    print_verdict(out, trial_verdict(trial), verdict_name(trial_verdict(trial)), 11);
    results_print(out, "%-8s%-8s%-*s", mark(&trial->evidence[EVIDENCE_HINT]),
                  mark(&trial->evidence[EVIDENCE_KERNEL]), trial->seconds ? 6 : 0,
                  mark(&trial->evidence[EVIDENCE_TIMING]));
    if (trial->seconds)
        print_bar(out, trial->seconds, longest);
    results_print(out, "\n");
}

static void print_table(Results *out, const Survey *survey)
{
    double longest = 0;
    for (unsigned i = 0; i < survey->trials->len; i++)
        if (survey_trial(survey, i)->headline)
            longest = MAX(longest, survey_trial(survey, i)->seconds);

    results_print(out, "\n  %-19s%-11s%-8s%-8s%s", "strategy", "verdict", "hint", "kernel", "timing");
    if (longest)
        results_print(out, "  round trip of %s", size_text(survey->abilities.size).text);
    results_print(out, "\n");
    for (int id = 0; id < STRATEGY_COUNT; id++) {
        const Trial *trial = survey_headline(survey, &strategies[id]);
        if (trial)
            print_row(out, trial, longest);
    }
    results_print(out, "\n");
}

static void print_trial_name(Results *out, const Trial *trial)
{
    results_print(out, "  %s (alignment %zu, %s): ", trial->strategy->name, trial->alignment,
                  size_text(trial->size).text);
}

static bool needs_remark(const Trial *trial)
{
    return trial->data == DATA_WRONG || *trial->failure || trial_disputed(trial);
}

static void print_remark(Results *out, const Trial *trial)
{
    print_trial_name(out, trial);
    if (trial->data == DATA_WRONG)
        print_verdict(out, VERDICT_COPY, "the data came back wrong", 0);
    else if (!*trial->failure && trial->evidence[EVIDENCE_TIMING].flushes)
        results_print(out,
                      "it is too fast for a copy, yet not seen to be shared: a flush may hide the writes");
    else
        results_print(out, "%s", *trial->failure ? trial->failure : "the evidence disagrees");
    results_print(out, ".\n");
}

// The rows that measure the rule are many, and tend to share one trouble.
static void print_remarks(Results *out, const Survey *survey)
{
    unsigned others = 0;
    for (unsigned i = 0; i < survey->trials->len; i++) {
        const Trial *trial = survey_trial(survey, i);
        if (needs_remark(trial) && (trial->headline || trial->data == DATA_WRONG || others++ == 0))
            print_remark(out, trial);
    }
    if (others > 1)
        results_print(out, "  %u more rows failed or disagree; --verbose shows them.\n", others - 1);
}

static void print_sub_buffers(Results *out, const Survey *survey)
{
    static const char *const proofs[] = {"not tried with a kernel", "proved with a kernel",
                                         "a kernel gives wrong results in one"};
    const SubBuffers *sub_buffers = &survey->sub_buffers;
    if (!sub_buffers->exist)
        results_print(out,
                      "  Sub-buffers: none. They came with OpenCL 1.1, and clCreateSubBuffer may crash here. "
                      "Pass the kernel an offset instead.\n");
    else if (!sub_buffers->enforced)
        results_print(out, "  Sub-buffers: the driver refused every origin that was tried.\n");
    else
        results_print(
            out,
            "  Sub-buffers: yes, %s. Keep origins to multiples of %zu bytes (the device reports %zu "
            "and enforces %zu).\n",
            proofs[sub_buffers->data], MAX(sub_buffers->reported, sub_buffers->enforced),
            sub_buffers->reported, sub_buffers->enforced);
}

static const char *merit(const Trial *choice)
{
    if (trial_verdict(choice) == VERDICT_ZERO_COPY)
        return choice->seconds ? "zero-copy, and no other is clearly faster" : "it is zero-copy";
    return choice->seconds ? "the fastest transfer" : "nothing could be timed, and it works everywhere";
}

static void print_choice(Results *out, const Survey *survey, const Trial *choice)
{
    fprintf(out->stream, "\n  Use %s%s%s (%s): %s.\n", out->palette->bold, choice->strategy->name,
            out->palette->reset, choice->strategy->summary, merit(choice));
    if (trial_verdict(choice) == VERDICT_ZERO_COPY && survey->abilities.has_own_memory)
        results_print(
            out, "  The device reports memory of its own, where data that kernels reread may do better.\n");
    results_print(out, "\n");
    g_autofree char *code = sample_code(choice->strategy);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(code), "\n", -1);
    for (char **line = lines; *line; line++)
        results_print(out, "    %s\n", *line);
}

static void print_details(Results *out, const Survey *survey, unsigned index)
{
    const Trial *trial = survey_trial(survey, index);
    results_print(out, "\n");
    print_trial_name(out, trial);
    print_verdict(out, trial_verdict(trial), verdict_name(trial_verdict(trial)), 0);
    results_print(out, "%s\n", trial_disputed(trial) ? "; the evidence disagrees" : "");
    if (*trial->failure)
        results_print(out, "    %-12s%s\n", "error", trial->failure);
    results_print(out, "    %-12s%s\n", "data", data_check_name(trial->data));
    for (int kind = 0; kind < EVIDENCE_KINDS; kind++)
        if (*trial->evidence[kind].detail)
            results_print(out, "    %-12s%-11s%s\n", evidence_kind_name(kind),
                          verdict_name(trial->evidence[kind].says), trial->evidence[kind].detail);
    for (unsigned i = 0; i < survey->hints->len; i++) {
        const Hint *hint = survey_hint(survey, i);
        if (hint->trial == index)
            results_print(out, "      %s [%s, %s] %s\n", hint->call, hint_level_name(hint->level),
                          hint_meaning_name(hint->meaning), hint->text);
    }
}

void show_survey_text(Results *results, const Survey *survey, bool verbose)
{
    results_heading(results, survey->device);
    print_summary(results, survey);
    if (survey->trials->len)
        print_table(results, survey);
    print_remarks(results, survey);
    if (survey->sub_buffers.known)
        print_sub_buffers(results, survey);
    const Trial *choice = survey_choice(survey);
    if (choice)
        print_choice(results, survey, choice);
    for (unsigned i = 0; verbose && i < survey->trials->len; i++)
        print_details(results, survey, i);
    fflush(results->stream);
}
