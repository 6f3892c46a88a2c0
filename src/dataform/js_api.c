/* The globals that a project sees: dataform, publish() and its kin, and the actions they give. */
#include "dataform/js.h"

static const struct {
    const char *name;
    Kind kind;
} DEFINERS[] = {{"publish", KIND_VIEW},
                {"operate", KIND_OPERATION},
                {"assert", KIND_ASSERTION},
                {"declare", KIND_DECLARATION},
                {"test", KIND_TEST}};

typedef enum { ON_GLOBAL = 1, ON_SESSION = 2, ON_ACTION = 4 } Holder;

/* Dataform has these and we do not. To read one is an error, never `undefined`. */
static const struct {
    const char *name;
    unsigned holders;
} UNSUPPORTED[] = {
    {"notebook", ON_GLOBAL | ON_SESSION},
    {"jitData", ON_GLOBAL | ON_SESSION},
    {"getContents", ON_GLOBAL | ON_SESSION},
    {"actions", ON_SESSION},
    {"resolve", ON_SESSION},
    {"rootDir", ON_SESSION},
    {"canonicalProjectConfig", ON_SESSION},
    {"jitCode", ON_ACTION},
    {"proto", ON_ACTION},
    {"session", ON_ACTION},
    {"getTarget", ON_ACTION},
    {"getFileName", ON_ACTION},
    {"contextableQuery", ON_ACTION},
};

static JSValue read_unsupported(JSContext *js, JSValueConst self, int count, JSValueConst *given,
                                int index) {
    (void)self, (void)count, (void)given;
    refuse_step(compiler_of(js), "Dataform's %s is not supported", UNSUPPORTED[index].name);
    return throw_refusal(compiler_of(js));
}

static void add_unsupported(JSContext *js, JSValueConst object, Holder holder) {
    for (int i = 0; i < (int)COUNT_OF(UNSUPPORTED); i++) {
        if (!(UNSUPPORTED[i].holders & holder)) continue;
        JSValue getter =
            JS_NewCFunctionMagic(js, read_unsupported, "get", 0, JS_CFUNC_generic_magic, i);
        JS_DefinePropertyGetSet(js, object, JS_NewAtom(js, UNSUPPORTED[i].name), getter,
                                JS_UNDEFINED, JS_PROP_CONFIGURABLE);
    }
}

static JSValue call_chained(JSContext *js, JSValueConst self, int count, JSValueConst *given,
                            int index) {
    Compiler *c = compiler_of(js);
    const Method *method = method_at((size_t)index);
    JSValue handle =
        JS_IsObject(self) ? JS_GetProperty(js, self, c->engine->handle_key) : JS_UNDEFINED;
    uint32_t number =
        JS_VALUE_GET_TAG(handle) == JS_TAG_INT ? (uint32_t)JS_VALUE_GET_INT(handle) : NO_INDEX;
    Compiled *action = number < c->engine->handles.count ? c->engine->handles.items[number] : NULL;
    Value arguments;
    if (!action || !(action->kind & method->kinds)) {
        refuse_step(c, "%s() must be called on an action", method->name);
    } else if (arguments_from_js(c, count, given, &arguments) &&
               method->apply(c, action, arguments)) {
        bool keeps_type =
            !strcmp(method->name, "type") && c->actions.items[action->position] == action;
        return method->is_chained || keeps_type ? JS_DupValue(js, self) : JS_UNDEFINED;
    }
    return throw_refusal(c);
}

static JSValue new_handle(Compiler *c, Compiled *action) {
    Engine *engine = c->engine;
    JSValue handle = JS_NewObjectProto(engine->js, engine->prototypes[__builtin_ctz(action->kind)]);
    JS_DefinePropertyValue(engine->js, handle, engine->handle_key,
                           JS_NewInt64(engine->js, engine->handles.count), 0);
    VEC_PUSH(c->arena, &engine->handles, action);
    return handle;
}

/* The second argument is the SQL, unless it is an object or an array. */
static Compiled *define_named(Compiler *c, Kind kind, Value name, Value second, Place place) {
    Value config = EMPTY_RECORD;
    if (second.kind == VALUE_LIST && is_filled(second)) {
        refuse_step(c, "the second argument cannot be an array; pass that to queries()");
        return NULL;
    }
    value_set(c->arena, &config, "name", name);
    if (kind == KIND_VIEW) value_set(c->arena, &config, "type", text_value(STR("view")));
    value_merge(c->arena, &config, second);
    bool has_own_type = kind == KIND_VIEW && value_get(config, "type").kind != VALUE_UNDEFINED;
    Compiled *action = define_action(c, has_own_type ? 0 : kind, config, place);
    bool is_sql = is_truthy(second) && second.kind != VALUE_RECORD && second.kind != VALUE_LIST;
    return action && (!is_sql || call_method(c, action, "query", second)) ? action : NULL;
}

static JSValue call_definer(JSContext *js, JSValueConst self, int count, JSValueConst *given,
                            int kind) {
    (void)self;
    Compiler *c = compiler_of(js);
    Value arguments;
    if (!arguments_from_js(c, count, given, &arguments)) return throw_refusal(c);
    Value first = value_at(arguments, 0);
    Place place = engine_caller(c);
    Compiled *action;
    if (kind == KIND_TEST) action = define_test(c, first, place);
    else if (kind == KIND_DECLARATION) action = define_action(c, KIND_DECLARATION, first, place);
    else action = define_named(c, (Kind)kind, first, value_at(arguments, 1), place);
    return action ? new_handle(c, action) : throw_refusal(c);
}

static void add_definers(JSContext *js, JSValueConst object, Holder holder) {
    for (size_t i = 0; i < COUNT_OF(DEFINERS); i++)
        add_function(js, object, DEFINERS[i].name, call_definer, (int)DEFINERS[i].kind);
    add_unsupported(js, object, holder);
}

static void make_prototypes(Engine *engine) {
    engine->handle_key = JS_NewAtom(engine->js, "$action");
    for (unsigned bit = 0; bit < COUNT_OF(engine->prototypes); bit++) {
        JSValue prototype = engine->prototypes[bit] = JS_NewObject(engine->js);
        for (size_t i = 0; method_at(i); i++) {
            if (method_at(i)->kinds & 1U << bit)
                add_function(engine->js, prototype, method_at(i)->name, call_chained, (int)i);
        }
        add_unsupported(engine->js, prototype, ON_ACTION);
    }
}

/* Gives the prototype of dataform.projectConfig, in which a setting that is not made is "". */
static const char PRELUDE[] =
    "globalThis.global = globalThis;"
    "globalThis.console = {log() {}, info() {}, warn() {}, error() {}, debug() {}};"
    "({warehouse: '', defaultDatabase: '', defaultSchema: '', defaultLocation: '',"
    "  assertionSchema: '', databaseSuffix: '', schemaSuffix: '', tablePrefix: '',"
    "  builtinAssertionNamePrefix: '', defaultReservation: '', disableAssertions: false})";

void engine_offer_settings(Compiler *c) {
    JSContext *js = c->engine->js;
    JSValue session = JS_NewObject(js);
    c->engine->settings = value_to_js(js, c->settings);
    JS_SetPrototype(js, c->engine->settings,
                    JS_Eval(js, PRELUDE, strlen(PRELUDE), "prelude", JS_EVAL_TYPE_GLOBAL));
    JS_SetPropertyStr(js, session, "projectConfig", JS_DupValue(js, c->engine->settings));
    make_prototypes(c->engine);
    add_definers(js, session, ON_SESSION);
    JS_SetPropertyStr(js, JS_GetGlobalObject(js), "dataform", session);
}

void engine_offer_api(Compiler *c) {
    add_definers(c->engine->js, JS_GetGlobalObject(c->engine->js), ON_GLOBAL);
}

Value engine_read_settings(Compiler *c) {
    Value settings;
    return value_from_js(c, c->engine->settings, &settings) ? settings : UNDEFINED;
}
