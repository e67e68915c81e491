// Needs: nothing.
// Leaves: a call for each operation that the target lists in its stand-ins. The functions are written out in Shade for
// the types that the module uses, from the rows of stand_ins.def, and then checked and imported.
#include "passes/rewrite.h"

typedef enum Method { METHOD_WHOLE, METHOD_LANES, METHOD_SUM } Method;

typedef struct StandIn {
    const char *name, *expression;
    IrOp op;
    uint32_t scalars;
    OpShape shape;
    Method method;
} StandIn;

enum { HAS_NARROW = HAS_FLOAT & ~HAS_64_BITS, HAS_WIDE = HAS_FLOAT & HAS_64_BITS };

static const StandIn rows[] = {
#define STAND_IN(name, op, scalars, shape, method, expression)                                                         \
    {name, expression, IR_##op, scalars, SHAPE_##shape, METHOD_##method},
#include "passes/stand_ins.def"
#undef STAND_IN
};

// A set has a bit for each name, in order.
static StandInSet bit_after(StandInSet previous, size_t row) {
    return !row ? 1 : strcmp(rows[row].name, rows[row - 1].name) == 0 ? previous : previous << 1;
}

StandInSet stand_ins_by_name(const char *name) {
    StandInSet bit = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bit = bit_after(bit, i);
        if (strcmp(rows[i].name, name) == 0) return bit;
    }
    return 0;
}

const char *stand_in_name(uint32_t index) {
    return index < COUNT_OF(rows) ? rows[index].name : NULL;
}

// One row, for one type.
typedef struct Instance {
    const char *name;
    IrValueList uses; // that are not calls yet
    IrFunction *function;
} Instance;

typedef struct Substitution {
    const Lowering *lowering;
    Vec(const StandIn *) by_op[IR_OP_COUNT];
    Map instances; // by row and type
    Vec(Instance *) wanted;
    Text source; // of the wanted ones
} Substitution;

static const Type *generic_type(const IrValue *use) {
    return use->op == IR_SELECT ? use->type : use->operands[0]->type;
}

static bool replaces(const StandIn *row, const IrValue *use) {
    if (!scalar_in(generic_type(use)->scalar, row->scalars)) return false;
    return row->shape == SHAPE_ANY || (row->shape == SHAPE_VECTOR) == (use->operands[0]->type->kind == TYPE_VECTOR);
}

// `lane` is NULL for whole operands.
static void write_expression(Text *source, const StandIn *row, const IrValue *use, const char *lane) {
    for (const char *c = row->expression; *c; c++) {
        if (*c != '$') {
            text_append(source, c, 1);
        } else if (*++c == 'N') {
            text_format(source, "%u", use->operands[0]->type->count);
        } else {
            text_format(source, "%c", 'a' + *c - '0');
            if (lane && use->operands[*c - '0']->type->kind == TYPE_VECTOR) text_format(source, ".%c", *lane);
        }
    }
}

static void write_function(Text *source, const char *name, const StandIn *row, const IrValue *use) {
    text_format(source, "fun %s(", name);
    for (uint32_t i = 0; i < use->operand_count; i++) {
        text_format(source, "%c: %s, ", 'a' + (int)i, type_name(source->arena, use->operands[i]->type));
    }
    const char *result = type_name(source->arena, use->type);
    uint32_t lanes = row->method == METHOD_WHOLE ? 1 : type_lanes(generic_type(use));
    text_format(source, ") %s { return %s(", result, row->method == METHOD_LANES && lanes > 1 ? result : "");
    for (uint32_t i = 0; i < lanes; i++) {
        if (i) text_add(source, row->method == METHOD_SUM ? " + " : ", ");
        write_expression(source, row, use, lanes > 1 ? &"xyzw"[i] : NULL);
    }
    text_add(source, "); }\n");
}

static void note_use(Substitution *s, const StandIn *row, IrValue *use) {
    Arena *scratch = s->lowering->scratch;
    uint64_t key = (uint64_t)(row - rows) << 32 | generic_type(use)->id;
    Instance *instance = map_get(&s->instances, key);
    if (!instance) {
        instance = ARENA_NEW(scratch, Instance);
        instance->name = arena_format(scratch, "%s_%s", op_table[use->op].name, type_name(scratch, generic_type(use)));
        map_put(scratch, &s->instances, key, instance);
        write_function(&s->source, instance->name, row, use);
    }
    if (!instance->uses.count) VEC_PUSH(scratch, &s->wanted, instance);
    VEC_PUSH(scratch, &instance->uses, use);
}

static bool find_use(IrValue *instruction, void *context) {
    Substitution *s = context;
    VEC_EACH (const StandIn *, row, &s->by_op[instruction->op]) {
        if (!replaces(*row, instruction)) continue;
        note_use(s, *row, instruction);
        break;
    }
    return false;
}

// What a function calls if it does nothing but hand on its parameters; else the function itself.
static const IrFunction *without_forwarding(const IrFunction *function) {
    const IrValue *call = function->body.first;
    bool forwards =
        call->op == IR_CALL && call->next->op == IR_RETURN && call->operand_count == function->parameters.count;
    for (uint32_t i = 0; forwards && i < call->operand_count; i++)
        forwards = call->operands[i] == function->parameters.items[i];
    return forwards ? call->callee : function;
}

static const IrFunction *function_named(const IrModule *module, const char *name) {
    IrFunction *const *function = module->functions.items;
    while (!name_is((*function)->name, name)) function++;
    return *function;
}

// Returns false if the stand-ins do not compile.
static bool call_wanted(Substitution *s) {
    const Lowering *lowering = s->lowering;
    Diagnostics faults = {.arena = lowering->scratch};
    const IrModule *library = lowering->options->check_text(lowering->scratch, text_string(&s->source), &faults);
    if (!library) {
        report_error(lowering->diagnostics, (Span){0}, "a stand-in does not compile: %s",
                     faults.list.items[0]->message);
        return false;
    }
    Importer importer = {.lowering = lowering,
                         .copies = ARENA_ARRAY(lowering->scratch, IrFunction *, library->functions.count)};
    VEC_EACH (Instance *, wanted, &s->wanted) {
        Instance *instance = *wanted;
        importer.span = instance->uses.items[0]->span;
        if (!instance->function) {
            instance->function =
                import_function(&importer, without_forwarding(function_named(library, instance->name)));
        }
        VEC_EACH (IrValue *, use, &instance->uses) {
            (*use)->op = IR_CALL;
            (*use)->callee = instance->function;
        }
        instance->uses.count = 0;
    }
    VEC_EACH (IrFunction *, function, &lowering->module->functions) (*function)->may_hold |= OP_CALLS;
    return true;
}

void use_stand_ins(const Lowering *lowering) {
    IrModule *module = lowering->module;
    Substitution s = {.lowering = lowering};
    StandInSet bit = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bit = bit_after(bit, i);
        if (lowering->options->stand_ins & bit) VEC_PUSH(lowering->scratch, &s.by_op[rows[i].op], &rows[i]);
    }
    // Each round looks at the functions that the last one brought in.
    for (uint32_t seen = 0; seen < module->functions.count;) {
        s.wanted.count = 0;
        s.source = (Text){.arena = lowering->scratch};
        text_add(&s.source, "use std.stand_ins as s;\n");
        while (seen < module->functions.count) ir_find(&module->functions.items[seen++]->body, find_use, &s);
        if (s.wanted.count && !call_wanted(&s)) return;
    }
    if (s.instances.count) ir_order_functions(module);
}
