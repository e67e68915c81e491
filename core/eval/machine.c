// Runs routines. Nothing is recursive, so a function needs one frame for a whole run: it is made at the first call,
// and later calls find its constants in place. The frames of the calls under way are linked into a stack.
#include "eval/machine.h"

#include "base/text.h"
#include "eval/texture.h"

enum {
    CELLS_PER_STEP = 8,
    STEPS_PER_BARRIER = 100, // so that a whole workgroup gets through an endless loop of them soon
    STEPS_PER_TEXTURE = 30,
    SMALLEST_POOL = 512,
    FUEL_PER_FILL = 1 << 20, // the steps between two looks at the interrupt
};

Evaluator *evaluator_new(Arena *arena) {
    Evaluator *evaluator = ARENA_NEW(arena, Evaluator);
    evaluator->arena = arena;
    evaluator->routines = ARENA_NEW(arena, Map);
    return evaluator;
}

Evaluator *evaluator_beside(const Evaluator *other) {
    Evaluator *evaluator = evaluator_new(other->arena);
    evaluator->routines = other->routines;
    return evaluator;
}

// Returns the fuel that it takes beyond a step's.
static inline int64_t move_cells(Scalar *to, const Scalar *from, uint64_t count) {
    if (count == 1) {
        *to = *from;
    } else if (count >= 2 && count <= 4) {
        // A vector, lane by lane: a wider load could not take its value straight from the stores just made.
        to[0] = from[0];
        to[count - 2] = from[count - 2];
        to[1] = from[1];
        to[count - 1] = from[count - 1];
    } else if (count) {
        memmove(to, from, count * sizeof(Scalar));
    }
    return (int64_t)(count / CELLS_PER_STEP);
}

// NULL `cells` are zeros.
static void fill(Scalar *to, const Scalar *cells, uint64_t count) {
    if (cells) {
        move_cells(to, cells, count);
    } else {
        memset(to, 0, count * sizeof(Scalar));
    }
}

static bool is_stale(const Evaluator *e, const Storage *storage) {
    return !storage->cells || storage->run != e->run;
}

static bool allocate(Evaluator *e, Storage *storage, uint64_t cells) {
    e->cells_held += cells;
    if (e->cells_held > EVAL_MAX_CELLS) {
        e->fault = arena_format(e->arena, "the evaluation needs room for more than %d numbers", EVAL_MAX_CELLS);
        return false;
    }
    if (cells >= e->pool_size - e->pool_used) {
        e->pool_size = e->pool_size + e->pool_size / 2 + cells + SMALLEST_POOL;
        e->pool = arena_take(e->arena, e->pool_size * sizeof(Scalar));
        e->pool_used = 0;
    }
    *storage = (Storage){e->pool + e->pool_used, e->run};
    e->pool_used += cells;
    e->fuel -= (int64_t)(cells / CELLS_PER_STEP);
    return true;
}

// NULL if it has no value in this run.
static Scalar *global_cells(Evaluator *e, const IrGlobal *global) {
    const EvalInvocation *invocation = e->invocation;
    if (invocation && global->index < invocation->global_count && invocation->globals[global->index]) {
        return invocation->globals[global->index];
    }
    if (!global->initial && global->role != ROLE_SHARED && global->role != ROLE_OUTPUT) return NULL;
    Storage *storage = map_get(&e->variables, pointer_key(global));
    if (!storage) {
        storage = ARENA_NEW(e->arena, Storage);
        map_put(e->arena, &e->variables, pointer_key(global), storage);
    }
    if (is_stale(e, storage)) {
        if (!allocate(e, storage, global->type->cells)) return NULL;
        fill(storage->cells, global->initial ? global->initial->cells : NULL, global->type->cells);
    }
    return storage->cells;
}

static bool make_registers(Evaluator *e, Frame *frame) {
    if (!allocate(e, &frame->storage, frame->routine.frame_cells + 1)) return false;
    Scalar *registers = frame->storage.cells;
    VEC_EACH (const Preset, preset, &frame->routine.presets) {
        if (preset->value && ir_is_constant(preset->value)) {
            fill(registers + preset->to, preset->value->cells, preset->value->type->cells);
        } else {
            set_address(registers + preset->to,
                        preset->value ? global_cells(e, preset->value->global) : registers + preset->of);
        }
    }
    frame->is_active = false;
    return !e->fault;
}

static Routine routine_of(Evaluator *e, const IrFunction *function) {
    Routine *routine = map_get(e->routines, pointer_key(function));
    if (!routine) {
        routine = ARENA_NEW(e->arena, Routine);
        *routine = routine_prepare(e->arena, function);
        map_put(e->arena, e->routines, pointer_key(function), routine);
    }
    return *routine;
}

// Puts the function's frame on top of the stack. NULL after a fault.
static Frame *enter(Evaluator *e, const IrFunction *function) {
    if (!function->body.first) {
        e->fault = arena_format(e->arena, "`%s` is an instruction with no body, so it cannot run on the CPU",
                                function->name->text);
        return NULL;
    }
    Frame *frame = map_get(&e->frames, pointer_key(function));
    if (!frame) {
        frame = ARENA_NEW(e->arena, Frame);
        *frame = (Frame){.function = function, .routine = routine_of(e, function)};
        map_put(e->arena, &e->frames, pointer_key(function), frame);
    }
    if (is_stale(e, &frame->storage) && !make_registers(e, frame)) return NULL;
    if (frame->is_active) {
        e->fault =
            arena_format(e->arena, "`%s` is called while it runs, and recursion is not allowed", function->name->text);
        return NULL;
    }
    frame->is_active = true;
    frame->caller = e->top;
    e->top = frame;
    return frame;
}

static bool call(Evaluator *e, const Step *step) {
    Frame *caller = e->top;
    Frame *callee = enter(e, step->instruction->callee);
    if (!callee) return false;
    Scalar *to = callee->storage.cells;
    for (uint32_t i = 0; i < step->instruction->operand_count; i++) {
        uint64_t size = step->instruction->operands[i]->type->cells;
        e->fuel -= 1 + move_cells(to, caller->storage.cells + caller->routine.arguments.items[step->a + i], size);
        to += size;
    }
    return true;
}

// Returns the fuel that it takes beyond a step's.
static int64_t operate(Evaluator *e, const Step *step, Scalar *registers) {
    const IrValue *instruction = step->instruction;
    const Scalar *operands[COUNT_OF(step->operands)];
    for (uint32_t i = 0; i < COUNT_OF(operands); i++) operands[i] = registers + step->operands[i];
    // A fast step's result may be its own operand, which a scalar operation has read by then.
    e->fault = eval_operation(instruction, operands, registers + step->to);
    uint64_t cells = instruction->type->cells + instruction->operands[0]->type->cells;
    if (instruction->op == IR_INVERSE) return (int64_t)(cells * cells / CELLS_PER_STEP);
    return (int64_t)(instruction->op == IR_INSERT ? cells / CELLS_PER_STEP : cells);
}

static bool use_texture(Evaluator *e, const Step *step) {
    Scalar *registers = e->top->storage.cells;
    const Scalar *operands[MOST_TEXTURE_OPERANDS] = {0};
    for (uint32_t i = 0; i < step->instruction->operand_count; i++) {
        operands[i] = registers + e->top->routine.arguments.items[step->a + i];
    }
    const EvalHandle *handle = (const EvalHandle *)address_in(registers + e->top->routine.arguments.items[step->a]);
    e->fault = eval_texture(e->arena, step->instruction, handle, operands, registers + step->to);
    e->fuel -= STEPS_PER_TEXTURE;
    return !e->fault;
}

static Scalar atomic_outcome(const IrValue *instruction, Scalar old, Scalar operand, Scalar replacement) {
    ScalarKind kind = instruction->operands[0]->type->element->scalar;
    switch (instruction->op) {
    case IR_ATOMIC_ADD: return wrapped(kind, old.u + operand.u);
    case IR_ATOMIC_SUB: return wrapped(kind, old.u - operand.u);
    case IR_ATOMIC_MIN: return operand.i < old.i ? operand : old;
    case IR_ATOMIC_MAX: return operand.i > old.i ? operand : old;
    case IR_ATOMIC_AND: return (Scalar){.u = old.u & operand.u};
    case IR_ATOMIC_OR: return (Scalar){.u = old.u | operand.u};
    case IR_ATOMIC_XOR: return (Scalar){.u = old.u ^ operand.u};
    case IR_ATOMIC_COMPARE_EXCHANGE: return old.u == operand.u ? replacement : old;
    case IR_ATOMIC_LOAD: return old;
    default: return operand;
    }
}

static void run_atomic(const Step *step, Scalar *r) {
    Scalar *cell = address_in(r + step->a);
    Scalar old = *cell;
    *cell = atomic_outcome(step->instruction, old, r[step->operands[1]], r[step->operands[2]]);
    if (step->instruction->op != IR_ATOMIC_STORE) r[step->to] = old;
}

static inline float dot_f32(const Scalar *a, const Scalar *b, uint32_t lanes) {
    float sum = (float)(a[0].f * b[0].f);
    for (uint32_t i = 1; i < lanes; i++) sum += (float)(a[i].f * b[i].f);
    return sum;
}

// Returns the next step. Without fuel that is the jump, which sees to it.
static inline const Step *count_on(const Step *steps, const Step *step, Scalar *r, ScalarKind kind, int64_t fuel) {
    Scalar counter = r[step->to] = wrapped(kind, r[step->a].u + r[step->b].u);
    return counter.i < r[step->count].i && fuel >= 0 ? steps + step->size : step + 1;
}

// Runs the top frame from `step` until it calls, returns, fails or runs dry. Returns the step at which it did.
// NOLINTNEXTLINE(readability-function-cognitive-complexity, readability-function-size): one case for each step.
static const Step *run_steps(Evaluator *e, const Step *step) {
    const Step *steps = e->top->routine.steps.items;
    Scalar *r = e->top->storage.cells;
    int64_t fuel = e->fuel;
    for (;;) {
        fuel--;
        switch (step->code) {
#define X(name, op, kinds, when, ...)                                                                                  \
    case STEP_##name: {                                                                                                \
        Scalar a = r[step->a], b = r[step->b];                                                                         \
        (void)b;                                                                                                       \
        if (!(when)) goto operation;                                                                                   \
        r[(step++)->to] = __VA_ARGS__;                                                                                 \
        continue;                                                                                                      \
    }
            FAST_STEPS(X)
#undef X
#define X(name, op, kinds, when, ...)                                                                                  \
    case STEP_UNLESS_##name: {                                                                                         \
        Scalar a = r[step->a], b = r[step->b];                                                                         \
        step = (__VA_ARGS__).u ? step + 1 : steps + step->to;                                                          \
        continue;                                                                                                      \
    }
            COMPARISON_STEPS(X)
#undef X
#define X(name, operator)                                                                                              \
    case STEP_##name##_LANES:                                                                                          \
        for (size_t i = 0; i < step->size; i++) {                                                                      \
            r[step->to + i].f = (float)(r[step->a + i].f operator r[step->b + i].f);                                   \
        }                                                                                                              \
        break;
            LANE_STEPS(X)
#undef X
        case STEP_COUNT_I32: step = count_on(steps, step, r, SCALAR_I32, fuel); continue;
        case STEP_COUNT_U32: step = count_on(steps, step, r, SCALAR_U32, fuel); continue;
        case STEP_DOT: r[step->to].f = dot_f32(r + step->a, r + step->b, step->size); break;
        case STEP_SCALE: {
            double factor = r[step->b].f; // it may be a lane of the result
            for (size_t i = 0; i < step->size; i++) r[step->to + i].f = (float)(r[step->a + i].f * factor);
            break;
        }
        case STEP_SPLAT:
            for (size_t i = 0; i < step->size; i++) r[step->to + i] = r[step->a];
            break;
        case STEP_SWIZZLE:
            for (size_t i = 0; i < step->size; i++) r[step->to + i] = r[step->a + step->instruction->lanes[i]];
            break;
        case STEP_SELECT: r[step->to] = r[step->operands[r[step->a].u ? 1 : 2]]; break;
        case STEP_ATOMIC: run_atomic(step, r); break;
        case STEP_OPERATION:
        operation:
            fuel -= operate(e, step, r);
            if (e->fault) goto leave;
            break;
        case STEP_MOVE: r[step->to] = r[step->a]; break;
        case STEP_COPY: fuel -= move_cells(r + step->to, r + step->a, step->size); break;
        case STEP_ZERO:
            memset(r + step->to, 0, step->size * sizeof(Scalar));
            fuel -= step->size / CELLS_PER_STEP;
            break;
        case STEP_LOAD: fuel -= move_cells(r + step->to, address_in(r + step->a) + step->b, step->size); break;
        case STEP_STORE: fuel -= move_cells(address_in(r + step->to) + step->b, r + step->a, step->size); break;
        case STEP_OFFSET: set_address(r + step->to, address_in(r + step->a) + step->b); break;
        case STEP_ELEMENT:
            if (r[step->b].u >= step->count) goto leave;
            set_address(r + step->to, address_in(r + step->a) + r[step->b].u * step->size);
            break;
        case STEP_OPEN_ELEMENT:
            if (r[step->b].u >= address_in(r + step->a)->u) goto leave;
            set_address(r + step->to, address_in(r + step->a) + 1 + r[step->b].u * step->size);
            break;
        case STEP_JUMP:
            if (fuel < 0 && steps + step->to <= step) goto leave;
            step = steps + step->to;
            continue;
        case STEP_JUMP_UNLESS: step = r[step->a].u ? step + 1 : steps + step->to; continue;
        case STEP_JUMP_EQUAL: step = r[step->a].u == r[step->b].u ? steps + step->to : step + 1; continue;
        case STEP_ASSERT:
            if (!r[step->a].u) goto leave;
            break;
        case STEP_NEED_GLOBAL:
            if (!address_in(r + step->a)) goto leave;
            break;
        case STEP_NEED_GROUP:
            if (!e->invocation) goto leave;
            break;
        case STEP_BARRIER:
            if (!e->invocation || e->invocation->has_company) goto leave;
            break;
        default: goto leave;
        }
        step++;
    }
leave:
    e->fuel = fuel;
    return step;
}

// False if the run must stop instead.
static bool refuel(Evaluator *e) {
    e->was_interrupted = e->invocation && e->invocation->interrupt && *e->invocation->interrupt;
    uint64_t wanted = (uint64_t)(FUEL_PER_FILL - e->fuel);
    uint64_t granted = wanted < e->reserve ? wanted : e->reserve;
    e->reserve -= granted;
    e->fuel += (int64_t)granted;
    return e->fuel >= 0 && !e->was_interrupted;
}

// True if it ran to its end.
static bool run(Evaluator *e, const Step *step, Scalar *result) {
    for (;;) {
        step = run_steps(e, step);
        Frame *frame = e->top;
        frame->at = step;
        if (step->code == STEP_CALL) {
            if ((e->fuel < 0 && !refuel(e)) || !call(e, step)) return false;
            step = e->top->routine.steps.items;
        } else if (step->code == STEP_RETURN) {
            frame->is_active = false;
            e->top = frame->caller;
            Scalar *to = e->top ? e->top->storage.cells + e->top->at->to : result;
            e->fuel -= move_cells(to, frame->storage.cells + step->a, step->size);
            if (!e->top) return true;
            step = e->top->at + 1;
        } else if (step->code == STEP_JUMP && refuel(e)) {
            step = frame->routine.steps.items + step->to;
        } else if (step->code == STEP_TEXTURE && use_texture(e, step)) {
            step++;
        } else {
            return false;
        }
    }
}

static EvalFault run_from(Evaluator *e, const Step *step, Scalar *result) {
    if (run(e, step, result)) return (EvalFault){0};
    return e->invocation && e->top->at->code == STEP_BARRIER ? (EvalFault){.is_waiting = true} : describe_fault(e);
}

uint64_t eval_steps_taken(const Evaluator *evaluator) {
    return evaluator->step_limit - evaluator->reserve - (uint64_t)evaluator->fuel;
}

EvalFault eval_resume(Evaluator *evaluator) {
    Scalar nothing;
    evaluator->fuel -= STEPS_PER_BARRIER;
    return run_from(evaluator, evaluator->top->at + 1, &nothing);
}

EvalFault eval_invoke(Evaluator *evaluator, const EvalInvocation *invocation, const IrFunction *function,
                      Scalar *const *arguments, Scalar *result, uint64_t step_limit) {
    evaluator->run++;
    evaluator->invocation = invocation;
    evaluator->pool_used = evaluator->cells_held = 0;
    evaluator->fuel = 0;
    evaluator->reserve = evaluator->step_limit = step_limit;
    evaluator->top = NULL;
    evaluator->fault = NULL;
    evaluator->was_interrupted = false;
    Frame *frame = enter(evaluator, function);
    if (!frame) return (EvalFault){.message = evaluator->fault, .span = function->span};
    Scalar *to = frame->storage.cells;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Type *type = function->parameters.items[i]->type;
        if (type->kind == TYPE_POINTER) set_address(to, arguments[i]);
        if (type_is_data(type)) move_cells(to, arguments[i], type->cells);
        to += type->cells;
    }
    return run_from(evaluator, frame->routine.steps.items, result);
}
