// What the files of the reader share. Whatever fails leaves by way of lift_refuse or lift_invalid, so nothing here
// returns an error. The reader checks only as much as it needs to be safe, and leaves the rest to the verifier.
#ifndef SHADELUA_SPIRV_READER_STATE_H
#define SHADELUA_SPIRV_READER_STATE_H

#include "passes/rewrite.h"
#include "spirv/reader.h"

#include <spirv/unified1/GLSL.std.450.h>

typedef SpirvInstruction Instruction;
typedef struct Block Block;

// An IR block. What is defined in it can be used until it is closed.
typedef struct Scope {
    IrBlock *block;
    const IrFunction *function;
    bool is_open;
} Scope;

// How a record holds a member of its struct.
typedef struct Storage {
    uint32_t field;
    bool is_transposed; // a row-major matrix, or arrays of them
    bool is_split;      // a vector, whose lanes are the fields from that one on
} Storage;

// What a SPIR-V pointer stands for.
typedef struct Place {
    IrValue *pointer; // or the handle itself; NULL for a whole group
    const Instruction *pointee;
    const Instruction *group; // a block of inputs or outputs, each of whose members is a global
    Storage storage;          // if it is split, `pointer` is to the record
    IrValue *column;          // of a transposed matrix, if the place is one
} Place;

// What has become of one id.
typedef struct Slot {
    const Scope *scope; // of `value` or `place`
    IrValue *value;
    IrValue *preceding; // the last instruction of its scope when `value` was defined
    IrValue *variable;  // that holds a phi, or a value that is used outside its scope
    union {
        const Type *type;
        Place *place;
        IrGlobal **globals; // of a module variable: itself, or each member of a group
        IrFunction *function;
        Block *block;
        Source *source; // of an OpString
    };
    struct Slot *same_handle; // towards the slot that speaks for all the ids of one handle
    bool is_compared, is_sampled;
    // Of a struct:
    bool is_in_uniform;
    uint32_t stride; // in an array; 0 if it is in none
    const Storage *members;
} Slot;

// An operation of ops.def, found by its SPIR-V spelling.
typedef struct Meaning {
    uint8_t op;      // IrOp
    uint8_t scalars; // the HAS_ bits of the columns that spell it so; 0 if none does
} Meaning;

enum { MEANING_COUNT = SpvOpGroupNonUniformQuadSwap + 1 };

typedef struct Reader {
    Arena *scratch;
    const SpirvBinary *binary;
    SourceClip clip;
    IrModule *module;
    TypeTable *types;
    Diagnostics *diagnostics;
    jmp_buf escape;
    Slot *slots; // by instruction
    const Instruction *current;
    uint32_t depth;
    bool is_from_glsl;
    Meaning core_meanings[MEANING_COUNT], glsl_meanings[GLSLstd450Count];
    Map laid_out_structs, records; // by name
    Map textures, samplers;        // variables, by set and binding
    IrGlobal *built_ins[BUILT_IN_COUNT];
    Vec(const Instruction *) functions; // in the order of IrModule.functions
    // The function in hand:
    IrBuilder b;
    Scope *scope;
    IrBlock variables;
    uint32_t searches; // of its blocks, so far
} Reader;

// report.c
// `what` names the thing that the IR cannot hold, as the subject of a sentence.
_Noreturn void lift_refuse(Reader *r, const char *feature, const char *what, ...) PRINTF_LIKE(3);
// The same for an instruction or an enumerant; `kind` is as in "the built-in".
_Noreturn void lift_refuse_term(Reader *r, const char *kind, SpirvTable table, uint32_t value);
_Noreturn void lift_invalid(Reader *r, const char *fault);
void lift_check_decorations(Reader *r, const SpirvNotes *notes);
// Around whatever recurses as deep as the input says.
void lift_descend(Reader *r);
void lift_ascend(Reader *r);

static inline void lift_require(Reader *r, bool holds, const char *fault) {
    if (!holds) lift_invalid(r, fault);
}

static inline Slot *lift_slot(Reader *r, const Instruction *definition) {
    lift_require(r, definition->term != NULL, "an id is not defined");
    return &r->slots[definition - r->binary->instructions.items];
}

static inline const Instruction *lift_follow(const Reader *r, const Instruction *instruction, uint32_t operand) {
    return spirv_follow(r->binary, instruction, operand);
}

static inline const Instruction *lift_type_of(const Reader *r, const Instruction *value) {
    return spirv_definition(r->binary, value->type);
}

static inline bool lift_is_array(const Instruction *type) {
    return type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray;
}

static inline bool lift_has(const SpirvNotes *notes, SpvDecoration kind) {
    return notes->decorations && spirv_decoration(notes, kind);
}

// debug.c
// NULL for none. It may hold any bytes, as the host knows the interface by these names; printers spell their own.
const Name *lift_name(Reader *r, const char *text);
const Name *lift_name_or_number(Reader *r, const char *text, const char *prefix, uint32_t number);
void lift_read_source(Reader *r, const Instruction *source);
// Makes it the current instruction, and gives its line to what is emitted next.
void lift_visit(Reader *r, const Instruction *instruction);

// types.c
// Of anything that memory can hold, or void.
const Type *lift_type(Reader *r, const Instruction *type);
// Of a value.
const Type *lift_result_type(Reader *r, const Instruction *value);
// The type of a member, an element, a column or a lane.
const Instruction *lift_part_type(Reader *r, const Instruction *type, uint32_t index);
uint32_t lift_array_length(Reader *r, const Instruction *array);

// records.c
void lift_survey_types(Reader *r);
const Type *lift_record_type(Reader *r, const Instruction *record);
// Of a part of any type.
Storage lift_storage_of(Reader *r, const Instruction *type, uint32_t member);

// handles.c
void lift_survey_handles(Reader *r);
bool lift_is_handle(const Instruction *type);
// How `holder`, a variable or a parameter, is used decides whether it compares.
const Type *lift_handle_type(Reader *r, const Instruction *type, const Instruction *holder);
// The texture that shares a binding with this sampler, or the other way round; NULL if none does. The host binds one
// combined descriptor there.
const Instruction *lift_other_half(Reader *r, const Instruction *variable);
IrValue *lift_handle(Reader *r, const Instruction *definition);

// values.c
void lift_define(Reader *r, const Instruction *definition, IrValue *value);
// Visible where the builder stands, and of the type that SPIR-V gives it.
IrValue *lift_value(Reader *r, const Instruction *definition);
IrValue *lift_operand(Reader *r, const Instruction *instruction, uint32_t operand);
// NULL unless it is fixed before specialisation.
IrValue *lift_constant(Reader *r, const Instruction *definition);
// Of a specialisation constant.
IrValue *lift_default_value(Reader *r, const Instruction *definition);
// Of an operand that must be a constant integer.
uint32_t lift_literal(Reader *r, const Instruction *instruction, uint32_t operand);
// Declared at the top of the function.
IrValue *lift_variable(Reader *r, const Name *name, const Type *type);
IrValue *lift_phi_variable(Reader *r, const Instruction *phi);
// Lane by lane, between scalar kinds.
IrValue *lift_convert(Reader *r, IrValue *value, ScalarKind scalar);
// Between integers of either sign; anything else is left as it is.
IrValue *lift_retype(Reader *r, IrValue *value, const Type *type);
// As an integer of its own width with a sign that is in `scalars`.
IrValue *lift_with_sign(Reader *r, IrValue *value, uint32_t scalars);
// Every lane is `number`.
IrValue *lift_number(Reader *r, const Type *type, double number);
// With the result type that the operation's signature gives for its first operand. `second` may be NULL.
IrValue *lift_apply(Reader *r, IrOp op, IrValue *first, IrValue *second);
IrValue *lift_select(Reader *r, IrValue *condition, IrValue *if_true, IrValue *if_false);

// globals.c
bool lift_is_group(Reader *r, const Instruction *variable);
// Of a variable or a specialisation constant (SPIRV_WHOLE), or of a member of a group.
IrGlobal *lift_global(Reader *r, const Instruction *variable, uint32_t member);
IrGlobal *lift_built_in(Reader *r, BuiltIn built_in, const Type *type);
// Lifts the part of the interface that no code has reached, and puts the globals in the order of their declarations.
void lift_declare_globals(Reader *r);
void lift_list_varyings(Reader *r, IrEntry *entry, const Instruction *variable);

// places.c
void lift_define_place(Reader *r, const Instruction *definition, Place place);
Place lift_place(Reader *r, const Instruction *definition);
Place lift_member_place(Reader *r, Place place, uint32_t member);
// For what needs the memory itself, such as an argument.
IrValue *lift_pointer(Reader *r, const Instruction *definition);
IrValue *lift_load(Reader *r, Place place);
void lift_store(Reader *r, Place place, IrValue *value);
IrValue *lift_index(Reader *r, const Instruction *instruction, uint32_t operand);

// composites.c
IrValue *lift_part(Reader *r, IrValue *whole, uint32_t index);
// The first `count` lanes.
IrValue *lift_first_lanes(Reader *r, IrValue *value, uint32_t count);
IrValue *lift_splat(Reader *r, IrValue *scalar, uint32_t lanes);
// Of a matrix, or of each in an array.
IrValue *lift_transpose(Reader *r, IrValue *value);
// These hide how a record holds its members.
IrValue *lift_member(Reader *r, IrValue *whole, const Instruction *type, uint32_t index);
uint32_t lift_member_count(Reader *r, const Instruction *type);
IrValue *lift_assemble(Reader *r, const Instruction *type, IrValue *const *parts, uint32_t count);

// Each of these gives NULL for an instruction that is none of its business.
IrValue *lift_composite_operation(Reader *r, const Instruction *instruction); // composites.c
IrValue *lift_texture_operation(Reader *r, const Instruction *instruction);   // textures.c
IrValue *lift_core_expansion(Reader *r, const Instruction *instruction);      // expansions.c
IrValue *lift_glsl_expansion(Reader *r, const Instruction *instruction);      // expansions.c

// operations.c
void lift_index_meanings(Reader *r);
// Any instruction that computes from values; NULL for one that leaves nothing behind.
IrValue *lift_operation(Reader *r, const Instruction *instruction);

// functions.c
// Its heading. The body is lifted later, by lift_body.
IrFunction *lift_function(Reader *r, const Instruction *definition);
void lift_body(Reader *r, const Instruction *definition);
void lift_statement(Reader *r, const Instruction *instruction);

// control.c
Scope *lift_open_scope(Reader *r, IrBlock *block);
void lift_blocks(Reader *r, const Instruction *function);

// clip.c
void lift_into_shade_clip_space(Reader *r);

// These work on verified IR, and make it read as its source did.
void lift_sink_variables(const Lowering *lowering);       // sink_variables.c
void lift_recover_conditionals(const Lowering *lowering); // recover_conditionals.c
void lift_pass_by_value(const Lowering *lowering);        // pass_by_value.c
void lift_drop_unused(const Lowering *lowering);          // drop_unused.c
// How often each value of the function is an operand, by id.
uint32_t *lift_count_uses(Arena *scratch, const IrFunction *function);
// The first instruction in the block, at any depth, that has the value as an operand; or NULL.
IrValue *lift_first_use(const IrBlock *block, IrValue *value);

#endif
