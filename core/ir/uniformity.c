// Each function is summed up once, callees first, by a graph of what can make what vary. A node ends with its causes:
// the things about a call of the function that, if they vary, make it vary. Then callers tell callees which of those
// do. A variable is one node for its whole life.
#include "ir/uniformity.h"

// Bit 0: it varies whatever the call. Bit 1: only some invocations make the call. Then two bits for each parameter: its
// value or address, and the contents that it refers to. The last pair stands for all later parameters too.
typedef uint64_t Causes;
enum { ALWAYS = 1, PARTIAL_CALL = 2, LAST_PARAMETER = 30 };

// After these come two for each value, like a parameter's bits, and then the nodes of control.
typedef uint32_t Node;
enum { UNIFORM, VARYING, START, RETURNED, IGNORED, FIRST_VALUE_NODE };

// A barrier, a descriptor or a call.
typedef struct Site {
    IrValue *instruction;
    Node control;
} Site;

typedef struct Summary {
    Vec(Causes) nodes;
    Vec(Site) sites;
    Causes actual; // those that hold in some call
} Summary;

// An if, a loop or a switch that is open, or the function itself.
typedef struct Scope {
    const IrValue *instruction;
    Node parting;  // invocations that come in together take different arms, or leave at different places or times
    Node skipping; // some have gone on to the loop's step already
    Node head;     // only some of all invocations start a pass of the loop
    Node escaping; // only some of all invocations leave it for somewhere further out
    bool has_escape;
} Scope;

typedef struct Edge {
    Node to;
    uint32_t next; // from the same node; 0 is none
} Edge;

typedef struct Analysis {
    Arena *arena;
    const IrEffects *effects;
    bool is_wgsl;
    Node control;        // of the current instruction
    bool *contents_vary; // by global
    Summary *summaries;  // by function
    Summary *own;
    Vec(Edge) edges;
    Vec(uint32_t) first_edges; // by node
    Vec(Scope) scopes;
    Vec(uint32_t) depths; // by id: how many scopes are around a variable
    Vec(Node) pending;
} Analysis;

// The graph.

static Causes parameter_cause(uint32_t parameter, bool of_contents) {
    return (Causes)1 << (2 + 2 * (parameter < LAST_PARAMETER ? parameter : LAST_PARAMETER) + of_contents);
}

static Node value_node(const IrValue *value) {
    return value->op == IR_CONSTANT || value->op == IR_GLOBAL ? UNIFORM : FIRST_VALUE_NODE + 2 * value->id;
}

static Node contents_node(const Analysis *a, IrValue *value) {
    if (value->type->kind < TYPE_POINTER) return UNIFORM;
    const IrValue *root = ir_root(value);
    if (root->op == IR_GLOBAL) return a->contents_vary[root->global->index] ? VARYING : UNIFORM;
    return value_node(root) + 1;
}

static Node new_nodes(Analysis *a, uint32_t count) {
    Node first = a->own->nodes.count;
    VEC_RESERVE(a->arena, &a->own->nodes, count);
    VEC_RESERVE(a->arena, &a->first_edges, count);
    memset(a->own->nodes.items + first, 0, count * sizeof(Causes));
    memset(a->first_edges.items + first, 0, count * sizeof(uint32_t));
    a->own->nodes.count = a->first_edges.count = first + count;
    return first;
}

static void flow(Analysis *a, Node from, Node to) {
    if (from == UNIFORM) return;
    VEC_PUSH(a->arena, &a->edges, (Edge){to, a->first_edges.items[from]});
    a->first_edges.items[from] = a->edges.count - 1;
}

static Node either(Analysis *a, Node left, Node right) {
    Node node = new_nodes(a, 1);
    flow(a, left, node);
    flow(a, right, node);
    return node;
}

// Whether invocations that were together inside the first `depth` scopes have parted by now.
static void flow_parting(Analysis *a, uint32_t depth, Node to) {
    for (uint32_t i = depth; i < a->scopes.count; i++) {
        flow(a, a->scopes.items[i].parting, to);
        flow(a, a->scopes.items[i].skipping, to);
    }
}

static void solve(Analysis *a) {
    Causes *causes = a->own->nodes.items;
    for (Node node = 0; node < a->own->nodes.count; node++) {
        if (causes[node]) VEC_PUSH(a->arena, &a->pending, node);
    }
    while (a->pending.count) {
        Node from = a->pending.items[--a->pending.count];
        for (uint32_t edge = a->first_edges.items[from]; edge; edge = a->edges.items[edge].next) {
            Node to = a->edges.items[edge].to;
            if (causes[from] & ~causes[to]) VEC_PUSH(a->arena, &a->pending, to);
            causes[to] |= causes[from];
        }
    }
}

// Instructions.

// Notes a write through `pointer`, and returns the node that what is written must flow to. Globals are known already.
static Node written_node(Analysis *a, IrValue *pointer) {
    const IrValue *root = ir_root(pointer);
    if (root->op == IR_GLOBAL) return IGNORED;
    Node contents = contents_node(a, pointer);
    flow(a, value_node(pointer), contents);
    if (a->is_wgsl) flow(a, a->control, contents);
    flow_parting(a, root->op == IR_VAR ? a->depths.items[root->id] : 0, contents);
    return contents;
}

static void flow_from_callee(Analysis *a, const IrValue *call, Node theirs, Node to) {
    Causes causes = a->summaries[call->callee->index].nodes.items[theirs];
    if (causes & ALWAYS) flow(a, VARYING, to);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (causes & parameter_cause(i, false)) flow(a, value_node(call->operands[i]), to);
        if (causes & parameter_cause(i, true)) flow(a, contents_node(a, call->operands[i]), to);
    }
}

static void add_call(Analysis *a, const IrValue *call) {
    flow_from_callee(a, call, RETURNED, value_node(call));
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (!(a->effects[call->callee->index].parameters[i] & ACCESS_WRITE)) continue;
        Node theirs = contents_node(a, call->callee->parameters.items[i]);
        flow_from_callee(a, call, theirs, written_node(a, call->operands[i]));
    }
}

// Of the instruction functions, only GLSL's maths is known to depend on nothing but its operands.
static bool always_varies(const IrValue *instruction) {
    if (instruction->op != IR_CALL) return op_is(instruction->op, OP_ATOMIC | OP_SUBGROUP);
    return !name_is(instruction->callee->instruction->set, "GLSL.std.450");
}

static void add_operation(Analysis *a, const IrValue *instruction) {
    Node node = value_node(instruction);
    if (always_varies(instruction)) flow(a, VARYING, node);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue *operand = instruction->operands[i];
        flow(a, value_node(operand), node);
        if (operand->type->kind < TYPE_POINTER) continue;
        uint32_t access = ir_operand_access(a->effects, instruction, i);
        if (access & ACCESS_READ) flow(a, contents_node(a, operand), node);
        if (access & ACCESS_WRITE) flow(a, node, written_node(a, operand));
    }
}

// Control.

static void add_block(Analysis *a, const IrBlock *block, Node control);

static void flow_operands(Analysis *a, const IrValue *sender, const IrValueList *receivers) {
    for (uint32_t i = 0; i < receivers->count; i++) {
        flow(a, value_node(sender->operands[i]), value_node(receivers->items[i]));
    }
}

static void flow_to_all(Analysis *a, Node from, const IrValueList *receivers) {
    VEC_EACH (IrValue *const, receiver, receivers) flow(a, from, value_node(*receiver));
}

static bool is_target(const Scope *scope, IrOp exit) {
    if (!scope->instruction) return true;
    IrOp op = scope->instruction->op;
    if (exit == IR_YIELD) return op == IR_IF;
    return exit == IR_BREAK ? op != IR_IF : exit != IR_RETURN && op == IR_LOOP;
}

static void add_exit(Analysis *a, const IrValue *exit, Node control) {
    uint32_t depth = a->scopes.count;
    for (; !is_target(&a->scopes.items[depth - 1], exit->op); depth--) {
        flow(a, control, a->scopes.items[depth - 1].escaping);
        a->scopes.items[depth - 1].has_escape = true;
    }
    Scope *target = &a->scopes.items[depth - 1];
    if (!target->instruction) {
        flow_parting(a, depth, target->parting);
        if (a->is_wgsl) flow(a, control, RETURNED);
        if (exit->operand_count) flow(a, value_node(exit->operands[0]), RETURNED);
        return;
    }
    const IrControl *inside = target->instruction->control;
    if (exit->op == IR_CONTINUE) {
        if (a->is_wgsl) flow(a, control, target->head);
        target->skipping = either(a, target->skipping, UNIFORM);
        flow_parting(a, depth, target->skipping);
        flow_operands(a, exit, &inside->blocks[IR_LOOP_STEP].parameters);
    } else if (exit->op == IR_REPEAT) {
        flow_operands(a, exit, &inside->blocks[IR_LOOP_BODY].parameters);
    } else {
        flow_parting(a, depth - 1, target->parting);
        flow(a, control, target->head);
        flow_operands(a, exit, &inside->results);
    }
}

static void add_loop(Analysis *a, const IrValue *loop, Scope scope, Node control) {
    const IrBlock *body = &loop->control->blocks[IR_LOOP_BODY], *step = &loop->control->blocks[IR_LOOP_STEP];
    flow(a, control, scope.head);
    flow(a, scope.escaping, scope.head);
    flow_operands(a, loop, &body->parameters);
    add_block(a, body, scope.head);
    Scope *open = &a->scopes.items[a->scopes.count - 1];
    flow_to_all(a, open->skipping, &step->parameters);
    open->skipping = UNIFORM;
    add_block(a, step, scope.head);
}

// Returns the node of control after it.
static Node add_control(Analysis *a, const IrValue *instruction, Node control) {
    const IrControl *inside = instruction->control;
    Node first = new_nodes(a, 3);
    Scope scope = {instruction, .parting = first, .head = first + 1, .escaping = first + 2};
    VEC_PUSH(a->arena, &a->scopes, scope);
    if (instruction->op == IR_LOOP) {
        add_loop(a, instruction, scope, control);
    } else {
        flow(a, value_node(instruction->operands[0]), scope.parting);
        Node in_arm = either(a, control, value_node(instruction->operands[0]));
        for (uint32_t i = 0; i < inside->block_count; i++) add_block(a, &inside->blocks[i], in_arm);
    }
    bool has_escape = a->scopes.items[--a->scopes.count].has_escape;
    if (a->is_wgsl && has_escape) flow(a, scope.head, scope.escaping);
    flow_to_all(a, scope.parting, &inside->results);
    return either(a, control, scope.escaping);
}

// `control` varies if only some of all invocations get here together.
static void add_block(Analysis *a, const IrBlock *block, Node control) {
    IR_EACH (instruction, block) {
        a->control = control;
        bool is_call = instruction->op == IR_CALL && !instruction->callee->instruction;
        if (is_call || instruction->op == IR_BARRIER || instruction->op == IR_DESCRIPTOR) {
            VEC_PUSH(a->arena, &a->own->sites, (Site){instruction, control});
        }
        if (is_call) {
            add_call(a, instruction);
        } else if (instruction->op == IR_VAR) {
            a->depths.items[instruction->id] = a->scopes.count + (ir_counter_of(instruction->next) == instruction);
            flow(a, value_node(instruction->operands[0]), contents_node(a, instruction));
        } else if (op_is(instruction->op, OP_CONTROL)) {
            control = add_control(a, instruction, control);
        } else if (!op_is(instruction->op, OP_EXIT)) {
            add_operation(a, instruction);
        } else if (instruction->op != IR_UNREACHABLE) {
            add_exit(a, instruction, control);
        }
    }
}

// Functions.

static void summarize(Analysis *a, const IrFunction *function) {
    a->own = &a->summaries[function->index];
    a->edges.count = a->first_edges.count = a->scopes.count = 0;
    VEC_PUSH(a->arena, &a->edges, (Edge){0});
    VEC_RESERVE(a->arena, &a->depths, function->value_count);
    new_nodes(a, FIRST_VALUE_NODE + 2 * function->value_count);
    Causes *causes = a->own->nodes.items;
    causes[VARYING] = ALWAYS;
    causes[START] = PARTIAL_CALL;
    VEC_EACH (IrValue *const, parameter, &function->parameters) {
        causes[value_node(*parameter)] = parameter_cause((*parameter)->index, false);
        causes[value_node(*parameter) + 1] = parameter_cause((*parameter)->index, true);
    }
    Scope whole = {.parting = new_nodes(a, 1)};
    VEC_PUSH(a->arena, &a->scopes, whole);
    flow(a, whole.parting, RETURNED);
    add_block(a, &function->body, START);
    solve(a);
}

static bool varies(const Summary *summary, Node node) {
    return (summary->nodes.items[node] & (summary->actual | ALWAYS)) != 0;
}

static void tell_callee(const Analysis *a, const Summary *caller, const Site *site) {
    const IrValue *call = site->instruction;
    Causes *actual = &a->summaries[call->callee->index].actual;
    if (varies(caller, site->control)) *actual |= PARTIAL_CALL;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (varies(caller, value_node(call->operands[i]))) *actual |= parameter_cause(i, false);
        if (varies(caller, contents_node(a, call->operands[i]))) *actual |= parameter_cause(i, true);
    }
}

// A library's callers are unknown. An index from one of them must be taken to vary; its barriers are their concern.
static void mark_sites(const Analysis *a, const Summary *summary, bool is_library) {
    VEC_EACH (const Site, site, &summary->sites) {
        IrValue *instruction = site->instruction;
        if (instruction->op == IR_CALL) {
            tell_callee(a, summary, site);
            continue;
        }
        Node node = instruction->op == IR_BARRIER ? site->control : value_node(instruction);
        bool is_unknown = is_library && instruction->op == IR_DESCRIPTOR && summary->nodes.items[node];
        if (is_unknown || varies(summary, node)) instruction->flags |= IR_FLAG_VARYING;
    }
}

static bool has_sites(const IrEffects *effects) {
    VEC_EACH (const IrReach, reach, &effects->reached) {
        if (reach->global->is_array) return true;
    }
    return (effects->flags & EFFECT_BARRIER) != 0;
}

static bool is_each_invocations_own(const IrGlobal *global) {
    BuiltIn built_in = global->built_in;
    if (built_in == BUILT_IN_WORKGROUP_ID || built_in == BUILT_IN_NUM_WORKGROUPS) return false;
    return built_in != BUILT_IN_SUBGROUP_SIZE && (global->role == ROLE_INPUT || global->role == ROLE_OUTPUT);
}

// Memory varies if a function that the marks matter to writes it; for WGSL, if any does. False if they matter to none.
static bool find_varying_globals(Analysis *a, const IrModule *module) {
    bool is_needed = false;
    a->contents_vary = ARENA_ARRAY(a->arena, bool, module->globals.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        bool matters = has_sites(&a->effects[i]);
        is_needed |= matters;
        if (!matters && !a->is_wgsl) continue;
        VEC_EACH (const IrReach, reach, &a->effects[i].reached) {
            a->contents_vary[reach->global->index] |= (reach->access & ACCESS_WRITE) != 0;
        }
    }
    VEC_EACH (IrGlobal *const, global, &module->globals) {
        a->contents_vary[(*global)->index] |= is_each_invocations_own(*global);
        a->contents_vary[(*global)->index] |= a->is_wgsl && (*global)->role == ROLE_SHARED;
    }
    return is_needed;
}

static void mark_varying(Analysis a, IrModule *module) {
    if (!find_varying_globals(&a, module)) return;
    a.summaries = ARENA_ARRAY(a.arena, Summary, module->functions.count);
    VEC_EACH (IrFunction *, function, &module->functions) summarize(&a, *function);
    for (uint32_t i = module->functions.count; i-- > 0;) mark_sites(&a, &a.summaries[i], !module->entries.count);
}

void ir_mark_varying(Arena *scratch, IrModule *module, const IrEffects *effects) {
    mark_varying((Analysis){.arena = scratch, .effects = effects}, module);
}

void ir_mark_varying_as_wgsl(Arena *scratch, IrModule *module, const IrEffects *effects) {
    mark_varying((Analysis){.arena = scratch, .effects = effects, .is_wgsl = true}, module);
}
