// The C++ library's iterators, algorithms and small helpers.
#include "host/library/builtin.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/construct.h"
#include "host/interpret/initialize.h"
#include "host/interpret/unfollowed.h"
#include "host/library/std_containers.h"
#include "host/library/std_strings.h"
#include "host/memory/escape.h"
#include "host/memory/join.h"
#include "host/memory/memory.h"

static Value run_move(Machine *m, const Invocation *call)
{
    if (call->count != 1)
        return call_unknown_library(m, call); // the algorithm of that name
    offer_storage(passed(call, 0));
    return passed(call, 0);
}

static Value run_swap(Machine *m, const Invocation *call)
{
    const IrType *type = argument_type(call, 0);
    type = is_class(type, "std::vector") ? pointer_type(m) : type;
    if (!is_scalar(type))
        return call_unknown_library(m, call);
    Value first = load(m, passed(call, 0), type, call->node),
          second = load(m, passed(call, 1), type, call->node);
    if (type == pointer_type(m) && first.kind == VALUE_POINTER && second.kind == VALUE_POINTER)
        first.block->contents->owner = second.block->contents->owner = NULL;
    store(m, passed(call, 0), type, second, call->node);
    store(m, passed(call, 1), type, first, call->node);
    return unknown_value();
}

static Value run_min_or_max(Machine *m, const Invocation *call)
{
    if (call->count != 2 || argument_type(call, 0)->kind != TYPE_INT)
        return fresh_result(m, call);
    Value a = argument(m, call, 0), b = argument(m, call, 1);
    Number is_less = number_less(number_of_value(m, a), number_of_value(m, b));
    Truth truth = path_truth(m->symbols.path, is_less);
    bool is_max = is_named(call, "max");
    if (truth != TRUTH_UNKNOWN)
        return passed(call, (truth == TRUTH_YES) == is_max);
    const IrType *type = argument_type(call, 0);
    Value result = temporary(m, type);
    store(m, result, type, join_values(m, is_less, is_max ? b : a, is_max ? a : b, type), NULL);
    return result;
}

static Value store_pair(Machine *m, const Invocation *call, Value pair, uint32_t first)
{
    const IrType *type = call->node->type;
    fill_memory(m, pair, number_of((int64_t)type->size), FILL_UNKNOWN, NULL);
    bool is_plain = call->count == first + 2 && type->argument_count == 2;
    for (uint32_t i = 0; is_plain && i < 2; i++)
        is_plain = type->arguments[i]->alignment;
    if (call->count == first + 1 && argument_type(call, first)->name == type->name &&
        argument_type(call, first)->size == type->size) {
        assign_value(m, pair, type, passed(call, first), call->node);
    } else if (is_plain) {
        for (uint32_t i = 0; i < 2; i++)
            convert_into(m, pointer_at(pair, i * second_offset(type)), type->arguments[i],
                         argument(m, call, first + i), argument_type(call, first + i), call->node);
    } else {
        invalidate_arguments(m, call, first, MAY_KEEP);
    }
    return load(m, pair, type, NULL);
}

static Value run_pair(Machine *m, const Invocation *call)
{
    return store_pair(m, call, passed(call, 0), 1);
}

static Value run_make_pair(Machine *m, const Invocation *call)
{
    return store_pair(m, call, temporary(m, call->node->type), 0);
}

static bool is_of_map(const IrType *iterator)
{
    return (strstr(iterator->name, "_Rb_tree") || strstr(iterator->name, "_Node_")) && element_of(iterator) &&
           is_class(element_of(iterator), "std::pair");
}

// An iterator is held as a pointer to its element.
static Value run_iterator(Machine *m, const Invocation *call)
{
    Value slot = passed(call, 0);
    if (call->callee->kind == FUNCTION_CONSTRUCTOR) {
        store(m, slot, pointer_type(m), argument(m, call, 1), NULL);
        return unknown_value();
    }
    Value pointer = load(m, slot, pointer_type(m), NULL);
    bool goes_back =
        is_named(call, "operator-") || is_named(call, "operator--") || is_named(call, "operator-=");
    bool steps = is_named(call, "operator++") || is_named(call, "operator--");
    Number count = steps ? number_of(1) : call->count > 1 ? number_argument(m, call, 1) : number_of(0);
    Value moved = offset_pointer(m, call->node, call->written[0], pointer,
                                 number_mul(count, number_of(goes_back ? -1 : 1)),
                                 pointer.kind == VALUE_POINTER ? pointer.pointee : NULL);
    if (is_of_map(object_type(call)))
        moved = steps ? fresh_value(m, pointer_type(m)) : pointer;
    if (!steps && !is_named(call, "operator+=") && !is_named(call, "operator-="))
        return is_named(call, "base") ? slot : moved;
    store(m, slot, pointer_type(m), moved, NULL);
    return call->callee->result->kind == TYPE_REFERENCE ? slot : pointer;
}

static Value run_compare_iterators(Machine *m, const Invocation *call)
{
    Value left = argument(m, call, 0);
    Number gap = bytes_between(argument(m, call, 1), left);
    if (value_is_null(left) || value_is_null(argument(m, call, 1))) // the end of a map
        gap = as_condition(m, argument(m, call, value_is_null(left))).number;
    if (is_named(call, "operator-"))
        return value_of_number(left.kind == VALUE_POINTER && left.pointee
                                   ? number_div(gap, number_of((int64_t)left.pointee->size))
                                   : gap);
    return value_of_number(number_apply(is_named(call, "operator==")  ? OP_EQ
                                        : is_named(call, "operator<") ? OP_LT
                                                                      : OP_NE,
                                        gap, number_of(0)));
}

static Value run_reader(Machine *m, const Invocation *call)
{
    Value begin = data_argument(m, call, 0);
    touch(m, begin, bytes_between(begin, argument(m, call, 1)), false, call->node);
    invalidate_arguments(m, call, 2, MAY_KEEP);
    bool gives_element = is_iterator(call->node->type) || call->node->type->kind == TYPE_POINTER;
    if (!gives_element || begin.kind != VALUE_POINTER)
        return fresh_result(m, call);
    return offset_pointer(m, call->node, call->written[0], begin, fresh_number(m), begin.pointee);
}

static Value run_writer(Machine *m, const Invocation *call)
{
    Value begin = data_argument(m, call, 0);
    invalidate(m, begin, MAY_KEEP); // handles may only change places
    fill_memory(m, begin, bytes_between(begin, argument(m, call, 1)), FILL_UNKNOWN, call->node);
    invalidate_arguments(m, call, 2, MAY_KEEP);
    return fresh_result(m, call);
}

static Value run_copy(Machine *m, const Invocation *call)
{
    Value begin = data_argument(m, call, 0), to = data_argument(m, call, 2);
    if (to.kind != VALUE_POINTER)
        invalidate_arguments(m, call, 2, MAY_DO_ANYTHING);
    touch(m, begin, bytes_between(begin, argument(m, call, 1)), false, call->node);
    invalidate(m, begin, MAY_KEEP);
    fill_memory(m, to, number_unknown(), FILL_UNKNOWN, call->node);
    return fresh_result(m, call);
}

// The range that is written comes last but for the function.
static Value run_transform(Machine *m, const Invocation *call)
{
    Value begin = data_argument(m, call, 0);
    touch(m, begin, bytes_between(begin, argument(m, call, 1)), false, call->node);
    if (call->count >= 4)
        touch(m, argument(m, call, call->count - 2), number_of(1), true, call->node);
    return call_unknown_library(m, call);
}

static Value run_equality(Machine *m, const Invocation *call)
{
    const IrType *type = argument_type(call, 0);
    if (is_iterator(type))
        return run_compare_iterators(m, call);
    if (is_string_class(type) || is_string_class(argument_type(call, 1)))
        return compare_strings(m, call);
    if (is_smart_pointer(type) && call->count == 2 && !is_smart_pointer(argument_type(call, 1))) {
        Value is_set = as_condition(m, load(m, passed(call, 0), pointer_type(m), NULL));
        return is_named(call, "operator==") ? negate_condition(m, is_set) : is_set;
    }
    if (!is_class(type, "std::vector") && !is_class(type, "std::array"))
        return call_unknown_library(m, call);
    for (uint32_t i = 0; i < call->count; i++) {
        Number count;
        Value data = elements_of(m, passed(call, i), type, &count);
        touch(m, data, number_mul(count, size_of(element_of(type))), false, call->node);
    }
    return fresh_result(m, call);
}

const BuiltinRow utility_builtins[] = {
    {"std::move std::forward", run_move},
    {"std::addressof", first_argument},
    {"std::swap std::vector::swap", run_swap},
    {"std::min std::max", run_min_or_max},
    {"std::pair::pair", run_pair},
    {"std::make_pair", run_make_pair},
    {"__gnu_cxx::__normal_iterator:: std::_Deque_iterator:: std::_List_iterator:: "
     "std::_List_const_iterator:: std::_Rb_tree_iterator:: "
     "std::_Rb_tree_const_iterator:: std::__detail::_Node_iterator:: std::__detail::_Node_const_iterator::",
     run_iterator},
    {"__gnu_cxx::operator== __gnu_cxx::operator!= __gnu_cxx::operator< __gnu_cxx::operator-",
     run_compare_iterators},
    {"std::accumulate std::all_of std::any_of std::count std::count_if std::equal std::find std::find_if "
     "std::inner_product std::max_element std::min_element std::minmax_element std::is_sorted std::mismatch "
     "std::none_of std::reduce",
     run_reader},
    {"std::fill std::fill_n std::generate std::generate_n std::iota std::reverse std::shuffle std::sort "
     "std::stable_sort",
     run_writer},
    {"std::copy std::copy_n", run_copy},
    {"std::transform std::for_each", run_transform},
    {"std::operator== std::operator!= std::__detail::operator== std::__detail::operator!=", run_equality},
    {0},
};
