#include "ir/ir.h"

IrValue *ir_find(const IrBlock *block, bool (*visit)(IrValue *instruction, void *context), void *context) {
    IR_EACH (instruction, block) {
        if (visit(instruction, context)) return instruction;
        if (!op_is(instruction->op, OP_CONTROL)) continue;
        for (uint32_t i = 0; i < instruction->control->block_count; i++) {
            IrValue *found = ir_find(&instruction->control->blocks[i], visit, context);
            if (found) return found;
        }
    }
    return NULL;
}

typedef struct CallNode {
    Arena *arena;
    IrValueList calls;
    uint32_t followed; // how many of them
    enum { UNSEEN, OPEN, DONE } state;
} CallNode;

static bool note_call(IrValue *instruction, void *context) {
    CallNode *node = context;
    if (instruction->op == IR_CALL) VEC_PUSH(node->arena, &node->calls, instruction);
    return false;
}

typedef Vec(IrFunction *) FunctionStack;

static void open_node(Arena *arena, CallNode *nodes, FunctionStack *path, IrFunction *function) {
    CallNode *node = &nodes[function->index];
    *node = (CallNode){.arena = arena, .state = OPEN};
    if (function->may_hold & OP_CALLS) ir_find(&function->body, note_call, node);
    VEC_PUSH(arena, path, function);
}

static IrCallChain cycle_from(Arena *arena, const CallNode *nodes, const FunctionStack *path, const IrFunction *first) {
    IrCallChain cycle = {0};
    VEC_EACH (IrFunction *, function, path) {
        const CallNode *node = &nodes[(*function)->index];
        if (*function != first && !cycle.count) continue;
        VEC_PUSH(arena, &cycle, (IrCallSite){*function, node->calls.items[node->followed - 1]});
    }
    return cycle;
}

// Depth first, with a stack of its own, since a chain of calls can be as long as the module.
IrCallChain ir_order_functions(IrModule *module) {
    Arena *arena = module->arena;
    uint32_t count = module->functions.count;
    for (uint32_t i = 0; i < count; i++) module->functions.items[i]->index = i;
    CallNode *nodes = ARENA_ARRAY(arena, CallNode, count);
    FunctionStack path = {0};
    FunctionStack order = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i].state == UNSEEN) open_node(arena, nodes, &path, module->functions.items[i]);
        while (path.count) {
            IrFunction *function = path.items[path.count - 1];
            CallNode *node = &nodes[function->index];
            if (node->followed == node->calls.count) {
                node->state = DONE;
                VEC_PUSH(arena, &order, function);
                path.count--;
                continue;
            }
            IrFunction *callee = node->calls.items[node->followed++]->callee;
            if (nodes[callee->index].state == OPEN) return cycle_from(arena, nodes, &path, callee);
            if (nodes[callee->index].state == UNSEEN) open_node(arena, nodes, &path, callee);
        }
    }
    for (uint32_t i = 0; i < order.count; i++) {
        module->functions.items[i] = order.items[i];
        order.items[i]->index = i;
    }
    return (IrCallChain){0};
}
