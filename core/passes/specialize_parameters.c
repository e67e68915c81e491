// Needs: nothing.
// Leaves: no pointer or handle argument that leads back to a global, but for an instruction function's. The callee is
// copied for each shape of arguments, and the copy reaches the global itself, by the same path; the path's indices
// become its parameters. An export keeps its signature, and calls to it may use a copy.
#include "passes/rewrite.h"

// Calls that pass their parameters on in two orders double the shapes at each level.
enum { MAX_COPIES = 20000 };

typedef struct Specializer {
    Variants variants;
    uint32_t copy_count;
    IrValueList arguments; // of the call being rewritten
} Specializer;

static bool is_global_reference(IrValue *argument) {
    return is_reference(argument) && ir_root(argument)->op == IR_GLOBAL;
}

// A descriptor's constant index stays in the path, since any other needs a capability.
static bool has_index_argument(const IrValue *step) {
    return step->op == IR_ELEMENT || (step->op == IR_DESCRIPTOR && !ir_is_constant(step->operands[1]));
}

// Spells the path onto `key`, and adds its indices to the arguments.
static Variant *spell_path(Specializer *s, Variant *key, const IrValue *step) {
    Variants *variants = &s->variants;
    if (step->op != IR_GLOBAL) key = spell_path(s, key, step->operands[0]);
    key = variant_next(variants, key, step->op | step->flags << 8 | has_index_argument(step) << 16);
    if (step->op == IR_GLOBAL) return variant_next(variants, key, step->global->index);
    if (step->op == IR_FIELD) return variant_next(variants, key, step->index);
    IrValue *index = step->operands[1];
    if (!has_index_argument(step)) return variant_next(variants, key, (uint32_t)ir_cell(index, 0).u);
    VEC_PUSH(variants->lowering->scratch, &s->arguments, index);
    return variant_next(variants, key, index->type->id);
}

static IrValue *rebuild_path(IrBuilder *b, IrValue *step) {
    if (step->op == IR_GLOBAL) return step;
    IrValue *operands[2] = {rebuild_path(b, step->operands[0]), step->op == IR_FIELD ? NULL : step->operands[1]};
    if (has_index_argument(step)) {
        operands[1] = ir_add_to_list(b, &b->function->parameters, IR_PARAMETER, step->operands[1]->type);
    }
    IrValue *copy = ir_emit(b, step->op, step->type, operands, step->operand_count);
    copy->index = step->index;
    copy->flags = step->flags;
    return copy;
}

static void define_variant(Specializer *s, Variant *variant, const IrValue *call) {
    Cloner cloner = variant_define(&s->variants, variant, call->callee);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const IrValue *parameter = call->callee->parameters.items[i];
        cloner.builder.span = call->operands[i]->span;
        if (is_global_reference(call->operands[i])) {
            cloner.values[parameter->id] = rebuild_path(&cloner.builder, call->operands[i]);
        } else {
            clone_parameter(&cloner, parameter);
        }
    }
    clone_body(&cloner, call->callee);
}

static bool needs_variant(const IrValue *call) {
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (is_global_reference(call->operands[i])) return true;
    }
    return false;
}

static bool may_copy(Specializer *s, const IrValue *call) {
    if (s->arguments.count > IR_MAX_PARAMETERS) {
        diagnostic_hint(report_error(s->variants.lowering->diagnostics, call->span,
                                     "this call of `%s` needs more than %d arguments", call->callee->name->text,
                                     IR_MAX_PARAMETERS),
                        "each index on the way into a buffer takes one; pass the buffer itself");
        return false;
    }
    if (++s->copy_count <= MAX_COPIES) return true;
    Diagnostic *error = report_error(s->variants.lowering->diagnostics, call->span,
                                     "this call of `%s` passes the limit of %d copies of functions",
                                     call->callee->name->text, MAX_COPIES);
    diagnostic_hint(error,
                    "a function is copied for each set of buffers, textures and module variables that it is given");
    return false;
}

// True past the limit.
static bool specialize_call(IrValue *call, void *context) {
    Specializer *s = context;
    if (!is_plain_call(call) || !needs_variant(call)) return false;
    const Lowering *lowering = s->variants.lowering;
    Variant *variant = variant_start(&s->variants, call->callee);
    s->arguments.count = 0;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (is_global_reference(call->operands[i])) {
            variant = spell_path(s, variant, call->operands[i]);
        } else {
            variant = variant_next(&s->variants, variant, IR_PARAMETER);
            VEC_PUSH(lowering->scratch, &s->arguments, call->operands[i]);
        }
    }
    if (!variant->function && !may_copy(s, call)) return true;
    if (!variant->function) define_variant(s, variant, call);
    call->callee = variant->function;
    call->operand_count = s->arguments.count;
    call->operands = arena_copy(lowering->module->arena, s->arguments.items, s->arguments.count * sizeof(IrValue *));
    return false;
}

// Callers go first, so every copy of a function is made before the function itself is changed.
void specialize_parameters(const Lowering *lowering) {
    const IrModule *module = lowering->module;
    if (!has_reference_parameters(module)) return;
    Specializer s = {.variants = variants_new(lowering)};
    for (uint32_t i = module->functions.count; i-- > 0;) {
        if (ir_find(&module->functions.items[i]->body, specialize_call, &s)) return;
        VEC_EACH (IrFunction *, copy, &s.variants.copies[i]) {
            if (ir_find(&(*copy)->body, specialize_call, &s)) return;
        }
    }
    variants_commit(&s.variants);
}
