#include "check/checker.h"

static const char *operation_name(const IrValue *instruction) {
    return instruction->op == IR_CALL ? instruction->callee->name->text : op_function_name(instruction->op);
}

static const char *root_name(const IrValue *root) {
    return root->name ? root->name->text : "a temporary";
}

static void note_declaration(Diagnostic *error, const IrValue *root) {
    if (root->name) diagnostic_note(error, root->span, "`%s` is declared here", root->name->text);
}

// A parameter's memory is judged at each call.
static bool may_hold_atomics(const IrValue *root) {
    if (root->op != IR_GLOBAL) return root->op == IR_PARAMETER;
    return root->global->role == ROLE_STORAGE || root->global->role == ROLE_SHARED;
}

typedef struct Use {
    const IrEffects *effects;
    const IrValue *parameter;
    uint32_t access;
    uint32_t operand; // once found
} Use;

static bool is_that_use(IrValue *instruction, void *context) {
    Use *use = context;
    for (use->operand = 0; use->operand < instruction->operand_count; use->operand++) {
        IrValue *operand = instruction->operands[use->operand];
        if (operand->type->kind < TYPE_POINTER || ir_root(operand) != use->parameter) continue;
        if (ir_operand_access(use->effects, instruction, use->operand) & use->access) return true;
    }
    return false;
}

// Follows an argument down to the instruction that makes that access.
static void note_use(Diagnostic *error, const IrEffects *effects, const IrValue *call, uint32_t index,
                     uint32_t access) {
    const IrValue *found = call;
    const IrFunction *within = NULL;
    Use use = {effects, NULL, access, index};
    while (found && found->op == IR_CALL && !found->callee->instruction) {
        within = found->callee;
        use.parameter = within->parameters.items[use.operand];
        found = ir_find(&within->body, is_that_use, &use);
    }
    if (!found || !within) return;
    if (found->op == IR_LOAD || found->op == IR_STORE) {
        diagnostic_note(error, found->span, "`%s` does so here", within->name->text);
    } else {
        diagnostic_note(error, found->span, "`%s` calls `%s` here", within->name->text, operation_name(found));
    }
}

static void check_access(Checker *c, const IrEffects *effects, const IrValue *instruction, uint32_t index) {
    const char *name = operation_name(instruction);
    const IrValue *root = ir_root(instruction->operands[index]);
    uint32_t qualifiers = root->op == IR_GLOBAL ? root->global->qualifiers : 0;
    uint32_t forbidden = (may_hold_atomics(root) ? 0 : ACCESS_ATOMIC) |
                         (qualifiers & QUALIFIER_READONLY ? ACCESS_SURE_WRITE : 0) |
                         (qualifiers & QUALIFIER_WRITEONLY ? ACCESS_SURE_READ : 0);
    uint32_t fault = ir_operand_access(effects, instruction, index) & forbidden;
    if (!fault) return;
    Diagnostic *error = NULL;
    if (fault & ACCESS_ATOMIC) {
        error = error_at(c, instruction->span, "`%s` %s storage or shared memory, but `%s` is in neither", name,
                         instruction->op == IR_CALL ? "uses atomics, so it needs" : "needs", root_name(root));
    } else if (fault & ACCESS_SURE_WRITE) {
        error = error_at(c, instruction->span, "`%s` writes `%s`, which is \"readonly\"", name, root_name(root));
    } else {
        error = error_at(c, instruction->span, "`%s` reads `%s`, which is \"writeonly\"", name, root_name(root));
    }
    note_use(error, effects, instruction, index, fault);
    note_declaration(error, root);
}

// A body cannot write through a `*const`, but an instruction could.
static bool check_const_parameter(Checker *c, const IrEffects *effects, const IrValue *call, uint32_t index) {
    const IrValue *parameter = call->callee->parameters.items[index];
    if (!call->callee->instruction || !(parameter->flags & IR_FLAG_READ_ONLY)) return true;
    if (!(ir_operand_access(effects, call, index) & ACCESS_SURE_WRITE)) return true;
    Diagnostic *error = error_at(c, call->span, "`%s` is `%s`, which writes `%s` through the `const` parameter `%s`",
                                 operation_name(call), call->callee->instruction->name->text,
                                 root_name(ir_root(call->operands[index])), parameter->name->text);
    note_declaration(error, parameter);
    return false;
}

static uint32_t path_length(const IrValue *pointer) {
    uint32_t length = 0;
    for (const IrValue *root = ir_root((IrValue *)pointer); pointer != root; pointer = pointer->operands[0]) length++;
    return length;
}

static bool steps_differ(Checker *c, const IrValue *a, const IrValue *b) {
    if (a->op == IR_FIELD || b->op == IR_FIELD) return a->op == b->op && a->index != b->index;
    const IrValue *first = known_constant(c, a->operands[1]);
    const IrValue *second = known_constant(c, b->operands[1]);
    return first && second && wide_of(first) != wide_of(second);
}

// Both have one root.
static bool may_overlap(Checker *c, const IrValue *a, const IrValue *b) {
    uint32_t length = path_length(a);
    uint32_t other_length = path_length(b);
    for (; length > other_length; length--) a = a->operands[0];
    for (; other_length > length; other_length--) b = b->operands[0];
    for (; length; length--, a = a->operands[0], b = b->operands[0]) {
        if (steps_differ(c, a, b)) return false;
    }
    return true;
}

static bool is_plain_pointer(const IrValue *value) {
    return value->type->kind == TYPE_POINTER && !type_is_runtime_array(value->type->element);
}

static const char *parameter_name(const IrValue *call, uint32_t index) {
    return call->callee->parameters.items[index]->name->text;
}

static void check_overlap_with_others(Checker *c, const IrEffects *effects, const IrValue *call, uint32_t index) {
    const IrValue *root = ir_root(call->operands[index]);
    for (uint32_t other = 0; other < index; other++) {
        if (!is_plain_pointer(call->operands[other]) || ir_root(call->operands[other]) != root) continue;
        bool writes_this = ir_operand_access(effects, call, index) & ACCESS_WRITE;
        bool writes_other = ir_operand_access(effects, call, other) & ACCESS_WRITE;
        if (!(writes_this || writes_other) || !may_overlap(c, call->operands[other], call->operands[index])) continue;
        Diagnostic *error =
            error_at(c, call->span, "the arguments `%s` and `%s` may overlap in `%s`, and `%s` writes `%s`",
                     parameter_name(call, other), parameter_name(call, index), root_name(root), operation_name(call),
                     parameter_name(call, writes_other ? other : index));
        diagnostic_hint(error, "copy one of them into a `var`, or pass the whole and the indices");
        return;
    }
}

static void check_overlap_with_global(Checker *c, const IrEffects *effects, const IrValue *call, uint32_t index) {
    const IrValue *root = ir_root(call->operands[index]);
    if (root->op != IR_GLOBAL || call->callee->instruction) return;
    uint32_t by_name = ir_global_access(&effects[call->callee->index], root->global);
    if (!by_name || !((by_name | ir_operand_access(effects, call, index)) & ACCESS_WRITE)) return;
    Diagnostic *error = error_at(
        c, call->span, "the argument `%s` points into `%s`, which `%s` also reaches by name, and one is written",
        parameter_name(call, index), root_name(root), operation_name(call));
    note_declaration(error, root);
    diagnostic_hint(error, "pass a copy, or let `%s` use only one of the two", operation_name(call));
}

void check_references(Checker *c, const IrEffects *effects) {
    VEC_EACH (IrValue *, use, &c->reference_uses) {
        const IrValue *instruction = *use;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue *operand = instruction->operands[i];
            if (operand->type->kind < TYPE_POINTER) continue;
            if (instruction->op == IR_CALL && !check_const_parameter(c, effects, instruction, i)) continue;
            check_access(c, effects, instruction, i);
            if (instruction->op != IR_CALL || !is_plain_pointer(operand)) continue;
            check_overlap_with_others(c, effects, instruction, i);
            check_overlap_with_global(c, effects, instruction, i);
        }
    }
}
