// std::map and std::unordered_map. A map's block is a table of pointers to its pairs, with a place for each
// key. An iterator is such a pointer, and the end is null.
#include "host/library/std_containers.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/construct.h"
#include "host/interpret/initialize.h"
#include "host/interpret/unfollowed.h"
#include "host/library/registry.h"
#include "host/library/std_strings.h"
#include "host/memory/escape.h"
#include "host/memory/lifetime.h"
#include "host/memory/texts.h"

enum { LONGEST_LIST = 64 };

typedef struct {
    Value table;
    const IrType *key, *mapped;
    uint64_t mapped_offset;
} Map;

// False where we know too little of its types.
static bool open_map(Machine *m, const Invocation *call, Map *map)
{
    const IrType *type = object_type(call);
    if (type->argument_count < 2 || !type->arguments[0]->size || !type->arguments[1]->size)
        return false;
    *map = (Map){load(m, passed(call, 0), pointer_type(m), NULL), type->arguments[0], type->arguments[1],
                 second_offset(type)};
    if (value_is_null(map->table)) {
        map->table = pointer_to(allocate(m, number_unknown(), FILL_ZERO, "std::map", call->node), NULL);
        map->table.block->contents->serial = passed(call, 0).block->contents->serial;
        store(m, passed(call, 0), pointer_type(m), map->table, NULL);
    }
    return map->table.kind == VALUE_POINTER;
}

// `key` is the key itself, or for a class its address.
static Value place_for(Machine *m, const Map *map, Value key, const IrType *type)
{
    Value text = is_string_class(type) ? load(m, as_pointer(key), pointer_type(m), NULL) : key;
    Number index = type->kind == TYPE_INT      ? number_of_value(m, key)
                   : is_string_class(map->key) ? text_identity(m, text)
                                               : fresh_number(m);
    return pointer_plus(map->table, number_mul(index, number_of(pointer_size(m))));
}

static Value place_of_argument(Machine *m, const Map *map, const Invocation *call)
{
    return place_for(m, map, argument(m, call, 1), argument_type(call, 1));
}

static Value look_up(Machine *m, const Map *map, Value place)
{
    return holds_only_zeros(map->table.block) ? value_of_int(0) : load(m, place, pointer_type(m), NULL);
}

// The pair for the place, which is there from now on. `is_new` unless it was known to be before.
static Value insert(Machine *m, const Map *map, Value place, const IrNode *at, bool *is_new)
{
    Value pair = look_up(m, map, place);
    Truth is_there = path_truth(m->symbols.path, as_condition(m, pair).number);
    *is_new = is_there != TRUTH_YES;
    if (is_there == TRUTH_NO || pair.kind != VALUE_POINTER) {
        bool is_zero = is_there == TRUTH_NO && (is_scalar(map->mapped) || map->mapped->is_library);
        pair = pointer_to(allocate(m, number_unknown(), is_zero ? FILL_ZERO : FILL_UNKNOWN, "std::map", at),
                          NULL);
        store(m, place, pointer_type(m), pair, NULL);
    }
    if (!is_weak(m, pair.block))
        pair.block->kind = BLOCK_HEAP;
    return pair;
}

static Value mapped_in(const Map *map, Value pair)
{
    pair.pointee = map->mapped;
    return pointer_at(pair, map->mapped_offset);
}

// A pair that is given may be of other types than the map's own.
static Value insert_pair(Machine *m, const Map *map, Value given, const IrType *type, const IrNode *at)
{
    const IrType *key = type->arguments[0], *mapped = type->arguments[1];
    bool is_new;
    Value pair = insert(m, map, place_for(m, map, load(m, given, key, NULL), key), at, &is_new);
    if (is_new)
        convert_into(m, mapped_in(map, pair), map->mapped,
                     load(m, pointer_at(given, second_offset(type)), mapped, NULL), mapped, at);
    return pair;
}

static bool is_pair(const IrType *type)
{
    return type && is_class(type, "std::pair") && type->argument_count == 2;
}

static Value run_constructor(Machine *m, const Invocation *call)
{
    const IrType *list = argument_type(call, 1);
    Map map;
    Number count = number_of(0);
    Value pairs = is_class(list, "std::initializer_list") || list->kind == TYPE_ARRAY
                      ? elements_of(m, as_pointer(passed(call, 1)), list, &count)
                      : unknown_value();
    bool is_known = call->count == 1 || (value_block(pairs) && is_pair(pairs.pointee) && !count.sum &&
                                         count.constant <= LONGEST_LIST);
    store(m, passed(call, 0), pointer_type(m), is_known ? value_of_int(0) : unknown_value(), NULL);
    if (!is_known || (count.constant && !open_map(m, call, &map)))
        return call_unknown_library(m, call);
    for (int64_t i = 0; i < count.constant; i++)
        insert_pair(m, &map, pointer_at(pairs, i * pairs.pointee->size), pairs.pointee, call->node);
    return unknown_value();
}

// The result is a pair whose first is the iterator.
static Value run_insert(Machine *m, const Invocation *call)
{
    Map map;
    bool takes_pair = call->count == 2 && is_pair(argument_type(call, 1)), is_new;
    if ((!takes_pair && (is_named(call, "insert") || call->count < 2 ||
                         is_class(argument_type(call, 1), "std::piecewise_construct_t"))) ||
        !open_map(m, call, &map))
        return call_unknown_library(m, call);
    Value pair = takes_pair ? insert_pair(m, &map, passed(call, 1), argument_type(call, 1), call->node)
                            : insert(m, &map, place_of_argument(m, &map, call), call->node, &is_new);
    if (!takes_pair && (is_new || is_named(call, "insert_or_assign")))
        construct_from(m, mapped_in(&map, pair), map.mapped, call, 2);
    Value result = fresh_result(m, call);
    store(m, as_pointer(result), pointer_type(m), pair, NULL);
    return result;
}

static Value run_lookup(Machine *m, const Invocation *call)
{
    Map map;
    if (call->count != 2 || !open_map(m, call, &map))
        return call_unknown_library(m, call);
    Value place = place_of_argument(m, &map, call);
    Value pair = look_up(m, &map, place);
    if (is_string_class(map.key))
        note_key(m, pair, text_of_argument(m, call, 1), call->node);
    if (is_named(call, "operator[]") || is_named(call, "at"))
        return mapped_in(&map, insert(m, &map, place, call->node, &(bool){false}));
    return is_named(call, "find") ? pair : as_condition(m, pair);
}

static Value run_end(Machine *m, const Invocation *call)
{
    (void)m;
    (void)call;
    return value_of_int(0);
}

// A GHashTable is such a table of its values. It may have been told to release them.
static Value run_table_new(Machine *m, const Invocation *call)
{
    return pointer_to(allocate(m, number_unknown(), FILL_ZERO, "malloc", call->node), NULL);
}

static Value run_table_access(Machine *m, const Invocation *call)
{
    Map map = {passed(call, 0)};
    Value key = passed(call, 1);
    if (map.table.kind != VALUE_POINTER)
        return call_unknown_library(m, call);
    Number index = key.kind == VALUE_INT ? number_of_value(m, key) : text_identity(m, key);
    Value place = pointer_plus(map.table, number_mul(index, number_of(pointer_size(m))));
    if (call->count == 2) {
        Value entry = look_up(m, &map, place);
        note_key(m, entry, text_at(m, key), call->node);
        return entry;
    }
    invalidate(m, passed(call, 2), MAY_KEEP);
    store(m, place, pointer_type(m), passed(call, 2), call->node);
    return fresh_result(m, call);
}

#define OF_MAPS(method) "std::map::" method " std::unordered_map::" method " "

const BuiltinRow map_builtins[] = {
    {"std::map::map std::unordered_map::unordered_map", run_constructor},
    {OF_MAPS("insert") OF_MAPS("emplace") OF_MAPS("try_emplace") OF_MAPS("insert_or_assign"), run_insert},
    {OF_MAPS("operator[]") OF_MAPS("at") OF_MAPS("find") OF_MAPS("count") OF_MAPS("contains"), run_lookup},
    {OF_MAPS("end") OF_MAPS("cend"), run_end},
    {OF_MAPS("size") OF_MAPS("empty"), fresh_result},
    {"g_hash_table_new g_hash_table_new_full", run_table_new},
    {"g_hash_table_insert g_hash_table_replace g_hash_table_lookup", run_table_access},
    {0},
};
