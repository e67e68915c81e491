// The userdata that own arenas, and the guard under which every function of the module runs.
#ifndef SHADELUA_BIND_OBJECT_H
#define SHADELUA_BIND_OBJECT_H

#include "check/check.h"
#include "eval/eval.h"
#include "passes/passes.h"
#include "spirv/writer.h"

#include <lauxlib.h>

typedef enum ObjectKind { OBJECT_SCRATCH, OBJECT_WORKSPACE, OBJECT_CHECKED, OBJECT_PROGRAM } ObjectKind;

// A function that Lua has asked to run.
typedef struct Callable {
    const IrFunction *function;
    bool knows_variables;
    IrGlobalList variables; // those that it reaches and that Lua can give
} Callable;

// A program points into its checked module's arena, and that into its workspace's, so each keeps its parent alive.
typedef struct Object {
    ObjectKind kind;
    Arena arena;
    struct Object *parent;
    bool is_freed;
    // Of an object with no parent, for all that descend from it:
    bool is_busy;  // a function is at work on it
    bool is_spent; // memory ran out part-way through a change
    union {
        Workspace *workspace;
        struct {
            CheckResult checked; // with no checker if it was read from IR text
            Evaluator *evaluator;
            Vec(Callable) callables;
        };
        struct {
            Program program;
            SpirvModule written; // the latest
        };
    };
} Object;

// Adds `functions` to the table on top of the stack. Each runs under heap_guard, and may raise a Lua error from its own
// frames but never from under the core's.
void object_register(lua_State *L, const luaL_Reg *functions);

// Pushes a new object. `parent` is a stack index, or 0.
Object *object_new(lua_State *L, ObjectKind kind, int parent);
// The first argument, which must be of that kind and fit for use.
Object *object_self(lua_State *L, ObjectKind kind);
void object_free(Object *object);

#endif
