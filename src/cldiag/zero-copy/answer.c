// What a survey comes to: whether zero-copy is possible, under which rule, and what to use.
#include "cldiag/zero-copy/answer.h"

#include "cldiag/zero-copy/verdict.h"

// In seconds. With no copy in it, the time of a round trip is mostly that of waking threads.
static const double JITTER = 10e-6, SCHEDULER_JITTER = 200e-6;

static bool rule_holds(const Survey *survey, SharingRule rule)
{
    bool tested = false;
    for (unsigned i = 0; i < survey->trials->len; i++) {
        const Trial *trial = survey_trial(survey, i);
        if (trial->strategy != &strategies[STRATEGY_USE_HOST_PTR] || trial->alignment < rule.alignment ||
            trial->size % rule.size_multiple != 0)
            continue;
        if (trial_verdict(trial) != VERDICT_ZERO_COPY)
            return false;
        tested = true;
    }
    return tested;
}

// Starts from whole pages, and loosens each half for as long as no row contradicts it.
SharingRule sharing_rule(const Survey *survey)
{
    SharingRule rule = {page_size(), page_size()};
    if (survey->failure || !rule_holds(survey, rule))
        return (SharingRule){0};
    while (rule.alignment > sizeof(cl_uint) &&
           rule_holds(survey, (SharingRule){rule.alignment / 2, rule.size_multiple}))
        rule.alignment /= 2;
    while (rule.size_multiple > sizeof(cl_uint) &&
           rule_holds(survey, (SharingRule){rule.alignment, rule.size_multiple / 2}))
        rule.size_multiple /= 2;
    return rule;
}

const Trial *survey_headline(const Survey *survey, const Strategy *strategy)
{
    for (unsigned i = 0; i < survey->trials->len; i++)
        if (survey_trial(survey, i)->headline && survey_trial(survey, i)->strategy == strategy)
            return survey_trial(survey, i);
    return NULL;
}

static bool is_svm(const Strategy *strategy)
{
    return strategy == &strategies[STRATEGY_SVM_COARSE] || strategy == &strategies[STRATEGY_SVM_FINE];
}

Verdict survey_verdict(const Survey *survey)
{
    Verdict verdict = survey->failure ? VERDICT_UNKNOWN : VERDICT_COPY;
    for (unsigned i = 0; i < survey->trials->len; i++) {
        const Trial *trial = survey_trial(survey, i);
        if (trial_verdict(trial) == VERDICT_ZERO_COPY)
            return VERDICT_ZERO_COPY;
        if (trial_verdict(trial) == VERDICT_UNKNOWN && !is_svm(trial->strategy))
            verdict = VERDICT_UNKNOWN;
    }
    return verdict;
}

static bool is_usable(const Trial *trial)
{
    if (!trial || *trial->failure || trial->data == DATA_WRONG)
        return false;
    g_autofree char *code = sample_code(trial->strategy);
    return code != NULL;
}

// A lead within the noise would change the advice from one run to the next.
static bool beats(const Trial *trial, const Trial *best)
{
    Verdict verdict = trial_verdict(trial), best_verdict = trial_verdict(best);
    if (best_verdict == VERDICT_ZERO_COPY)
        return verdict == VERDICT_ZERO_COPY && 2 * trial->seconds + SCHEDULER_JITTER < best->seconds;
    if (verdict == VERDICT_ZERO_COPY)
        return true;
    // Memory that may move page by page was timed on the few pages that the test touches.
    if (verdict == VERDICT_UNKNOWN && is_svm(trial->strategy))
        return false;
    if (!best->seconds)
        return trial->strategy == &strategies[STRATEGY_READ_WRITE];
    return trial->seconds + JITTER < 0.9 * best->seconds;
}

const Trial *survey_choice(const Survey *survey)
{
    const Trial *best = NULL;
    for (int id = 0; id < STRATEGY_COUNT && !survey->failure; id++) {
        const Trial *trial = survey_headline(survey, &strategies[id]);
        if (is_usable(trial) && (!best || beats(trial, best)))
            best = trial;
    }
    return best;
}

bool survey_corrupts(const Survey *survey)
{
    for (unsigned i = 0; i < survey->trials->len; i++)
        if (survey_trial(survey, i)->data == DATA_WRONG)
            return true;
    return survey->sub_buffers.data == DATA_WRONG;
}
