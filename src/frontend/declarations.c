// Lowers variables and functions. Each is made when first named, and its body when its turn comes.
#include "frontend/lower.h"

void *entity_of(Lowering *l, CXCursor cursor)
{
    CXCursor canonical = clang_getCanonicalCursor(cursor);
    return g_hash_table_lookup(l->entities, &canonical);
}

void remember(Lowering *l, CXCursor cursor, void *entity)
{
    CXCursor canonical = clang_getCanonicalCursor(cursor);
    g_hash_table_insert(l->entities, arena_copy(&l->scratch, &canonical, sizeof canonical), entity);
}

static CXCursor definition_or(CXCursor cursor)
{
    CXCursor definition = clang_getCursorDefinition(cursor);
    return clang_Cursor_isNull(definition) ? cursor : definition;
}

// Release 17 tells f(const int) from f(int), by a digit after the # that begins a parameter. One at the end,
// or before a last &, qualifies a method.
static const char *without_parameter_qualifiers(Lowering *l, const char *identifier)
{
    char *plain = arena_alloc(&l->scratch, strlen(identifier) + 1), *end = plain;
    for (const char *c = identifier; *c; c++)
        if (c == identifier || c[-1] != '#' || !g_ascii_isdigit(*c) || !c[1] || c[1] == '&')
            *end++ = *c;
    return g_intern_string(plain);
}

// The identifier of a C++ function lists its parameters after a '#', which that of a C function lacks.
static const char *link_of(Lowering *l, CXCursor cursor, const char *name)
{
    if (l->unit->language != LANGUAGE_CXX || g_str_equal(name, "main"))
        return name;
    const char *identifier = take_name(clang_getCursorUSR(cursor));
    return strchr(identifier, '#') ? without_parameter_qualifiers(l, identifier) : name_of(cursor);
}

static void add_to_scope(Lowering *l, IrVar *var)
{
    if (var->storage == STORAGE_PARAMETER || var->storage == STORAGE_AUTOMATIC) {
        var->slot = l->scope->vars.count;
        LIST_PUSH(l->arena, &l->scope->vars, var);
    }
    if (l->scope->named)
        g_hash_table_insert(l->scope->named, (void *)var->name, var);
}

// libclang has no kind for a template's parameter, nor for what has taken its place.
static bool is_generic(CXType type)
{
    while (type.kind == CXType_LValueReference || type.kind == CXType_RValueReference ||
           type.kind == CXType_Pointer)
        type = clang_getPointeeType(type);
    return type.kind == CXType_Unexposed || type.kind == CXType_Auto;
}

static IrVar *var_new(Lowering *l, CXCursor cursor, IrStorage storage, const IrFunction *owner)
{
    IrVar *var = ARENA_NEW(l->arena, IrVar);
    const char *name = name_of(cursor);
    const IrType *type = declared_type(l, cursor, clang_getCursorType(cursor));
    *var = (IrVar){name,
                   name,
                   storage == STORAGE_PARAMETER ? decayed(l, type) : type,
                   storage,
                   true,
                   .is_thread_local = clang_getCursorTLSKind(cursor) != CXTLS_None,
                   .has_cleanup = storage == STORAGE_AUTOMATIC && has_cleanup(cursor),
                   .is_generic = storage == STORAGE_PARAMETER && is_generic(clang_getCursorType(cursor)),
                   .owner = owner,
                   .span = name_span_of(l, cursor, name)};
    remember(l, cursor, var);
    return var;
}

// C's `int x;` is no definition to libclang.
bool defines_variable(const Lowering *l, CXCursor cursor)
{
    return clang_isCursorDefinition(cursor) ||
           (l->unit->language != LANGUAGE_CXX && !clang_Cursor_hasVarDeclExternalStorage(cursor));
}

// That of a constant member stands in its class, and not with its definition.
static CXCursor initializer_of(CXCursor variable)
{
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(variable);
    return clang_Cursor_isNull(initializer)
               ? clang_Cursor_getVarDeclInitializer(clang_getCanonicalCursor(variable))
               : initializer;
}

// The compiler drops an initializer that it cannot read, and the variable then seems to begin as 0.
static bool has_lost_initializer(Lowering *l, const IrVar *var)
{
    CodeText text = text_from(l, (Span){var->span.file, var->span.end});
    while (text_accept(&text, "["))
        text_close_group(&text);
    return ir_element(var->type)->is_const || text_accept(&text, "=") ||
           (l->unit->language == LANGUAGE_CXX && text_accept(&text, "{"));
}

static IrVar *global_new(Lowering *l, CXCursor cursor)
{
    CXCursor definition = definition_or(cursor);
    bool is_shared = clang_getCursorLinkage(definition) == CXLinkage_External;
    bool is_local = l->scope && clang_getCursorLinkage(definition) == CXLinkage_NoLinkage;
    IrVar *var = var_new(l, definition, is_shared ? STORAGE_EXTERN : STORAGE_STATIC,
                         is_local ? l->scope->function : NULL);
    if (l->unit->language == LANGUAGE_CXX && !is_local)
        var->link = qualified_name_of(definition);
    if (is_library_cursor(l, definition)) {
        var->name = var->link;
        var->is_defined = false;
        return var;
    }
    // Each instance of a class template has static members of its own.
    if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(clang_getCursorSemanticParent(definition))) &&
        !is_local)
        var->link = take_name(clang_getCursorUSR(definition));
    bool is_initialized = !clang_Cursor_isNull(initializer_of(definition));
    var->is_defined = is_initialized || defines_variable(l, definition);
    if (var->is_defined && !is_local)
        LIST_PUSH(l->arena, &l->unit->globals, var);
    if (is_local)
        add_to_scope(l, var);
    // A static in a function may begin from that function's variables.
    if (is_initialized && is_local)
        lower_pending(l, (PendingBody){definition, .var = var});
    else if (is_initialized)
        LIST_PUSH(&l->scratch, &l->pending_bodies, (PendingBody){definition, .var = var});
    else if (var->is_defined && l->has_errors && has_lost_initializer(l, var))
        var->initializer = node_new(l, IR_UNKNOWN, var->type, var->span);
    return var;
}

static bool is_in_scope(const Lowering *l, const IrVar *var)
{
    const Scope *scope = l->scope;
    while (scope && scope->function != var->owner)
        scope = scope->outer;
    return scope;
}

IrVar *var_of(Lowering *l, CXCursor cursor)
{
    IrVar *var = entity_of(l, cursor);
    // A template's destructor is lowered once for each instance, with variables of its own.
    if (var && (var->storage >= STORAGE_STATIC || !l->scope || is_in_scope(l, var)))
        return var;
    // A kernel's __local variables last no longer than its other ones.
    bool is_global =
        clang_Cursor_hasVarDeclGlobalStorage(cursor) && type_of_cursor(l, cursor)->space != SPACE_LOCAL;
    if (is_global || !l->scope)
        return global_new(l, cursor);
    var = var_new(l, cursor, STORAGE_AUTOMATIC, l->scope->function);
    add_to_scope(l, var);
    return var;
}

static IrVar *unnamed_parameter(Lowering *l, const IrFunction *owner, const char *name, const IrType *type)
{
    IrVar *var = ARENA_NEW(l->arena, IrVar);
    name = g_intern_string(name);
    *var = (IrVar){name, name, type, STORAGE_PARAMETER, true, .owner = owner, .span = owner->span};
    return var;
}

// A library calls constructors for the user, as make_shared does, so no call in sight holds their defaults.
static const IrNode *default_of(Lowering *l, CXCursor parameter, const IrType *type)
{
    CXCursor value = clang_Cursor_getVarDeclInitializer(parameter);
    if (clang_Cursor_isNull(value))
        return NULL;
    CXEvalResult result =
        type->kind == TYPE_INT || type->kind == TYPE_BOOL ? clang_Cursor_Evaluate(value) : NULL;
    bool is_known = result && clang_EvalResult_getKind(result) == CXEval_Int;
    IrNode *node = node_new(l, is_known ? IR_INT : IR_UNKNOWN,
                            type->kind == TYPE_REFERENCE ? type->target : type, span_of(l, parameter));
    node->integer = is_known ? clang_EvalResult_getAsLongLong(result) : 0;
    node->is_implicit = node->is_default = true;
    if (result)
        clang_EvalResult_dispose(result);
    return node;
}

void add_parameters(Lowering *l, IrFunction *function, const IrType *record, Cursors parameters)
{
    function->vars = ARENA_ARRAY(l->arena, const IrVar *, parameters.count + 1);
    if (record)
        function->vars[function->param_count++] =
            unnamed_parameter(l, function, "this", pointer_to(l, record));
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (parameters.items[i].kind != CXCursor_ParmDecl)
            continue;
        IrVar *var = var_new(l, parameters.items[i], STORAGE_PARAMETER, function);
        var->slot = function->param_count;
        if (function->kind == FUNCTION_CONSTRUCTOR && !function->is_library)
            var->initializer = default_of(l, parameters.items[i], var->type);
        function->vars[function->param_count++] = var;
    }
    function->var_count = function->param_count;
}

IrFunction *function_new(Lowering *l, const char *name, IrFunctionKind kind)
{
    IrFunction *function = ARENA_NEW(l->arena, IrFunction);
    *function = (IrFunction){name, name, kind, .result = l->unknown_type, .unit = l->unit};
    return function;
}

static IrFunctionKind kind_of(CXCursor cursor)
{
    if (cursor.kind == CXCursor_Constructor)
        return FUNCTION_CONSTRUCTOR;
    if (cursor.kind == CXCursor_Destructor)
        return FUNCTION_DESTRUCTOR;
    return cursor.kind == CXCursor_FunctionDecl || clang_CXXMethod_isStatic(cursor) ? FUNCTION_PLAIN
                                                                                    : FUNCTION_METHOD;
}

static const char *topmost_override(Lowering *l, CXCursor method)
{
    CXCursor *overridden;
    unsigned count;
    clang_getOverriddenCursors(method, &overridden, &count);
    if (!count)
        return NULL;
    CXCursor parent = overridden[0];
    clang_disposeOverriddenCursors(overridden);
    const char *above = topmost_override(l, parent);
    return above ? above : link_of(l, parent, qualified_name_of(parent));
}

static bool has_body(Lowering *l, CXCursor function)
{
    Cursors children = children_of(l, function);
    return children.count && clang_isStatement(children.items[children.count - 1].kind);
}

static IrFunction *declare_function(Lowering *l, CXCursor cursor, const IrType *record)
{
    bool is_cxx = l->unit->language == LANGUAGE_CXX;
    IrFunction *function =
        function_new(l, is_cxx ? qualified_name_of(cursor) : name_of(cursor), kind_of(cursor));
    bool is_defined = clang_isCursorDefinition(cursor);
    function->is_library = is_library_cursor(l, cursor) || (!is_defined && api_find(function->name));
    function->is_installed = !function->is_library && is_system_cursor(cursor);
    l->lacks_bodies |= function->is_installed && clang_Cursor_isFunctionInlined(cursor) &&
                       !has_body(l, cursor) && !clang_CXXMethod_isDefaulted(cursor);
    function->is_internal = clang_getCursorLinkage(cursor) != CXLinkage_External;
    function->is_variadic = clang_Cursor_isVariadic(cursor);
    function->is_virtual = clang_CXXMethod_isVirtual(cursor);
    function->span = name_span_of(l, cursor, name_of(cursor));
    if (!function->is_library)
        function->link = link_of(l, cursor, function->name);
    if (function->is_virtual && !function->is_library)
        function->overrides = topmost_override(l, cursor);

    // C assumes `int f()` for a function that was never declared.
    CXType result = clang_getCursorResultType(cursor);
    if (is_defined || result.kind != CXType_Int || clang_getCursorType(cursor).kind != CXType_FunctionNoProto)
        function->result = declared_type(l, cursor, result);
    Cursors parameters = {0};
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
        LIST_PUSH(&l->scratch, &parameters, clang_Cursor_getArgument(cursor, i));
    add_parameters(l, function, function->kind == FUNCTION_PLAIN ? NULL : record, parameters);
    read_attributes(l, function, cursor);
    if (is_defined && !function->is_library)
        LIST_PUSH(&l->scratch, &l->pending_bodies, (PendingBody){cursor, function});
    return function;
}

// libclang does not show the destructor of a template's instance. The template's stands in, with the methods
// that it calls.
const IrFunction *method_for(Lowering *l, CXCursor cursor, const IrType *record)
{
    for (uint32_t i = 0; i < l->patterns.count; i++) {
        PendingBody known = l->patterns.items[i];
        if (known.function->vars[0]->type->target == record && clang_equalCursors(known.definition, cursor))
            return known.function;
    }
    IrFunction *function = declare_function(l, definition_or(cursor), record);
    function->is_internal |= record->argument_count > 0; // its link is that of every instance
    LIST_PUSH(&l->scratch, &l->patterns, (PendingBody){cursor, function});
    return function;
}

const IrFunction *function_of(Lowering *l, CXCursor cursor)
{
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    if (parent.kind == CXCursor_ClassTemplate && kind_of(cursor) == FUNCTION_METHOD && l->scope &&
        l->scope->self)
        return method_for(l, cursor, l->scope->self->type->target);
    // The class comes first, since lowering it declares its destructor.
    const IrType *record = cursor.kind == CXCursor_FunctionDecl ? NULL : type_of_cursor(l, parent);
    if (record && record->destructor && cursor.kind == CXCursor_Destructor)
        return record->destructor;
    IrFunction *function = entity_of(l, cursor);
    if (!function) {
        function = declare_function(l, definition_or(cursor), record);
        remember(l, cursor, function);
    }
    return function;
}

// Its object is unknown, and so is whatever depends on a template's parameters.
void declare_entry_point(Lowering *l, CXCursor cursor)
{
    IrFunction *function = function_new(l, qualified_name_of(cursor), FUNCTION_PLAIN);
    function->is_internal = true;
    function->span = name_span_of(l, cursor, name_of(cursor));
    function->link =
        g_intern_string(arena_printf(&l->scratch, "%s@%u", function->name, function->span.begin));
    add_parameters(l, function, NULL, children_of(l, cursor));
    LIST_PUSH(&l->scratch, &l->pending_bodies, (PendingBody){cursor, function});
}

// The default constructor that the compiler writes for a class with no other. The class is its cursor.
const IrFunction *implied_constructor(Lowering *l, CXCursor record)
{
    IrFunction *function = entity_of(l, record);
    if (function)
        return function;
    const IrType *type = type_of_cursor(l, record);
    const char *name = arena_printf(&l->scratch, "%s::%s", type->name, name_of(record));
    function = function_new(l, g_intern_string(name), FUNCTION_CONSTRUCTOR);
    function->is_internal = true;
    function->result = l->void_type;
    function->span = type->span;
    add_parameters(l, function, type, (Cursors){0});
    remember(l, record, function);
    LIST_PUSH(&l->scratch, &l->pending_bodies, (PendingBody){record, function});
    return function;
}

const IrFunction *guessed_function(Lowering *l, const char *name, IrFunctionKind kind, uint32_t param_count)
{
    IrFunction *function = function_new(l, name, kind);
    function->param_count = function->var_count = param_count;
    function->vars = ARENA_ARRAY(l->arena, const IrVar *, param_count);
    for (uint32_t i = 0; i < param_count; i++) {
        IrVar *var = unnamed_parameter(l, function, "", l->unknown_type);
        var->slot = i;
        function->vars[i] = var;
    }
    return function;
}

static const IrNode *lower_statements_of(Lowering *l, CXCursor cursor)
{
    Cursors children = children_of(l, cursor);
    Nodes statements = {0};
    if (l->scope->function->kind == FUNCTION_CONSTRUCTOR)
        lower_member_initializers(l, cursor, &statements);
    CXCursor last = children.count ? children.items[children.count - 1] : clang_getNullCursor();
    IrNode *body = clang_isStatement(last.kind) ? lower(l, last) : NULL;
    if (!body && !clang_CXXMethod_isDefaulted(cursor) && !is_record_cursor(cursor))
        return NULL;
    if (body && body->kind == IR_BLOCK && !statements.count)
        return body;
    if (body && body->kind != IR_BLOCK)
        LIST_PUSH(&l->scratch, &statements, body);
    for (uint32_t i = 0; body && body->kind == IR_BLOCK && i < body->count; i++)
        LIST_PUSH(&l->scratch, &statements, body->children[i]);
    IrNode *block = node_new(l, IR_BLOCK, l->void_type, body ? body->span : l->scope->function->span);
    return with_children(l, block, statements.items, statements.count);
}

void lower_body(Lowering *l, IrFunction *function, CXCursor cursor, Nodes *captures)
{
    g_autoptr(GHashTable) named = l->has_errors ? g_hash_table_new(NULL, NULL) : NULL;
    Scope scope = {l->scope, function, cursor, .named = named, .self = l->scope ? l->scope->self : NULL};
    l->scope = &scope;
    for (uint32_t i = 0; i < function->param_count; i++)
        add_to_scope(l, (IrVar *)function->vars[i]);
    bool is_method = function->kind != FUNCTION_PLAIN;
    if (is_method)
        scope.self = function->vars[0];
    // Another instance of the same template may have declared these since.
    for (int i = 0; is_method && i < clang_Cursor_getNumArguments(cursor); i++)
        remember(l, clang_Cursor_getArgument(cursor, i), (IrVar *)function->vars[i + 1]);
    if (captures)
        lower_captures(l, cursor, captures);
    function->body = lower_statements_of(l, cursor);
    function->vars = scope.vars.items;
    function->var_count = scope.vars.count;
    function->is_incomplete |= l->has_errors && has_error_in(l, span_of(l, cursor));
    l->scope = scope.outer;
    if (function->body)
        LIST_PUSH(l->arena, &l->unit->functions, function);
}

void lower_pending(Lowering *l, PendingBody pending)
{
    if (pending.function) {
        lower_body(l, pending.function, pending.definition, NULL);
        return;
    }
    IrNode *value = lower(l, initializer_of(pending.definition));
    WITH(l, node_new(l, IR_DECLARE, l->void_type, span_of(l, pending.definition)), value);
    pending.var->initializer = value;
}
