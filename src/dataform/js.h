/* What the js_ files share. The engine is never shut down in order: all its memory is dropped at
 * once. So a limit can end it from any depth, and a value that is kept needs no release. */
#ifndef SQL2SQLX_DATAFORM_JS_H
#define SQL2SQLX_DATAFORM_JS_H

#include "dataform/compiler.h"

#include <quickjs.h>
#include <time.h>

/* Starts each file's name in a stack trace. */
#define TRACE_PREFIX "project://"

typedef union Block Block;

typedef enum {
    CONTEXT_TABLE,
    CONTEXT_OPERATION,
    CONTEXT_ASSERTION,
    CONTEXT_TEST,
    CONTEXT_COUNT
} ContextKind;

struct Engine {
    JSContext *js;
    Block *blocks;
    size_t used;        /* by those blocks */
    size_t kept_before; /* the arena's size at the start */
    struct timespec started;
    JSValue modules, settings;
    JSValue prototypes[8]; /* of actions, by the bit of their kind */
    JSValue contexts[CONTEXT_COUNT], scopes[CONTEXT_COUNT];
    JSAtom handle_key;
    CompiledVec handles;
};

static inline Compiler *compiler_of(JSContext *js) { return JS_GetContextOpaque(js); }
static inline JSValue origin_of(Value value) { return JS_MKPTR(JS_TAG_OBJECT, value.origin); }

/* ---- js_runtime.c ---- */

/* Stops the project if `more` bytes would take it past its limit. */
void check_memory(Compiler *c, size_t more);

/* ---- js_values.c ---- */

/* The engine writes half a surrogate pair as three bytes that are not UTF-8. They become U+FFFD. */
Str copy_engine_text(Arena *arena, Str text);
bool value_from_js(Compiler *c, JSValueConst source, Value *value);
bool arguments_from_js(Compiler *c, int count, JSValueConst *arguments, Value *list);
JSValue value_to_js(JSContext *js, Value value);
/* Takes `result` over, which may be an exception. */
bool take_result(Compiler *c, JSValue result, Value *value);

/* ---- js_errors.c ---- */

/* Each turns one kind of failure into the other. */
bool refuse_exception(Compiler *c);
JSValue throw_refusal(Compiler *c);

/* ---- js_context.c ---- */

void make_contexts(Compiler *c);
void add_function(JSContext *js, JSValueConst object, const char *name, JSCFunctionMagic *function,
                  int magic);

#endif
