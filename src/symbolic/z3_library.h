// The functions of Z3 that we call. Loading it takes as long as a whole run from the cache, so it is not
// linked.
#pragma once

#include <z3.h>

// clang-format off
#define Z3_FUNCTIONS(X) \
    X(mk_config) X(del_config) X(mk_context) X(del_context) X(mk_int_sort) X(mk_int_symbol) X(mk_string_symbol) \
    X(mk_const) X(mk_int64) X(mk_add) X(mk_mul) X(mk_div) X(mk_mod) X(mk_ite) X(mk_lt) X(mk_eq) X(mk_not) \
    X(mk_and) X(mk_params) X(params_inc_ref) X(params_dec_ref) X(params_set_uint) X(mk_simple_solver) \
    X(solver_inc_ref) X(solver_dec_ref) X(solver_set_params) X(solver_push) X(solver_pop) X(solver_assert) \
    X(solver_check) X(solver_get_model) X(model_inc_ref) X(model_dec_ref) X(model_eval) X(get_numeral_int64)
// clang-format on

#define Z3_MEMBER(name) __typeof__(Z3_##name) *name; // NOLINT(bugprone-macro-parentheses)

extern struct Z3Library {
    Z3_FUNCTIONS(Z3_MEMBER)
} z3;

// Fills `z3`, once, or ends the program with the reason.
void z3_load(void);
