/* The `ctx` that an action's code is called with, and the same functions as a SQLX file sees them.
 * All act on the action that is being evaluated. */
#include "dataform/js.h"

/* In a function's magic number: it needs no `this`. */
enum { BOUND = 256 };

void add_function(JSContext *js, JSValueConst object, const char *name, JSCFunctionMagic *function,
                  int magic) {
    JS_DefinePropertyValueStr(
        js, object, name,
        JS_NewCFunctionMagic(js, function, name, 0, JS_CFUNC_generic_magic, magic),
        JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
}

static bool check_receiver(Compiler *c, JSValueConst self, int magic) {
    return magic & BOUND || JS_IsObject(self) ||
           refuse_step(c, "a function of the context must be called on it, as in ctx.ref()");
}

static JSValue call_function(JSContext *js, JSValueConst self, int count, JSValueConst *given,
                             int magic) {
    Compiler *c = compiler_of(js);
    const ContextFunction *function = context_function_at((size_t)(magic & ~BOUND));
    Value arguments, result;
    if (!check_receiver(c, self, magic)) return throw_refusal(c);
    if (function->get) return value_to_js(js, function->get(c));
    if (!arguments_from_js(c, count, given, &arguments) || !function->call(c, arguments, &result))
        return throw_refusal(c);
    return value_to_js(js, result);
}

static JSValue call_setter(JSContext *js, JSValueConst self, int count, JSValueConst *given,
                           int magic) {
    Compiler *c = compiler_of(js);
    Value arguments;
    if (!check_receiver(c, self, magic) || !arguments_from_js(c, count, given, &arguments) ||
        (!c->is_mocking && !method_at((size_t)magic)->apply(c, c->current, arguments)))
        return throw_refusal(c);
    return JS_NewString(js, "");
}

static JSValue call_when(JSContext *js, JSValueConst self, int count, JSValueConst *given,
                         int magic) {
    (void)self, (void)magic;
    if (count && JS_ToBool(js, given[0]))
        return count > 1 ? JS_DupValue(js, given[1]) : JS_UNDEFINED;
    return count > 2 && !JS_IsUndefined(given[2]) ? JS_DupValue(js, given[2])
                                                  : JS_NewString(js, "");
}

static JSValue make_context(JSContext *js, unsigned kinds, int binding) {
    JSValue context = JS_NewObject(js);
    if (kinds & KINDS_RUN) add_function(js, context, "when", call_when, 0);
    for (size_t i = 0; context_function_at(i); i++) {
        if (context_function_at(i)->kinds & kinds)
            add_function(js, context, context_function_at(i)->name, call_function,
                         (int)i | binding);
    }
    for (size_t i = 0; !binding && method_at(i); i++) {
        if (method_at(i)->context_kinds & kinds)
            add_function(js, context, method_at(i)->name, call_setter, (int)i);
    }
    return context;
}

static const unsigned KINDS[CONTEXT_COUNT] = {KINDS_BUILT, KIND_OPERATION, KIND_ASSERTION,
                                              KIND_TEST};

void make_contexts(Compiler *c) {
    for (size_t i = 0; i < CONTEXT_COUNT; i++) {
        c->engine->contexts[i] = make_context(c->engine->js, KINDS[i], 0);
        c->engine->scopes[i] = make_context(c->engine->js, KINDS[i], BOUND);
    }
}

bool engine_call(Compiler *c, Value code, Value *result) {
    JSContext *js = c->engine->js;
    size_t kind = CONTEXT_TABLE;
    while (!c->is_mocking && kind < CONTEXT_TEST && !(KINDS[kind] & c->current->kind)) kind++;
    JSValue arguments[] = {c->engine->contexts[kind], c->engine->scopes[kind],
                           JS_NewInt64(js, code.section)};
    int count = code.section ? COUNT_OF(arguments) : 1;
    return take_result(c, JS_Call(js, origin_of(code), JS_UNDEFINED, count, arguments), result);
}
