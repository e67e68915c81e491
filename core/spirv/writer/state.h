// What the parts of the writer share. Each heading below names the file that defines what follows it.
//
// Two calls that may allocate ids never stand in one argument list, since C leaves their order, and with it the
// output, to the compiler.
#ifndef SHADELUA_SPIRV_WRITER_STATE_H
#define SHADELUA_SPIRV_WRITER_STATE_H

#include "ir/effects.h"
#include "ir/site.h"
#include "spirv/writer.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

typedef uint32_t Id; // 0 is none
typedef Vec(uint32_t) Words;

// In the module's order. The last two are the function being written, whose variables must come before its code.
typedef enum Section {
    SECTION_FEATURES,
    SECTION_IMPORTS,
    SECTION_ENTRIES,
    SECTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_FUNCTIONS,
    SECTION_VARIABLES,
    SECTION_CODE,
    SECTION_COUNT
} Section;

// SPIR-V's universal limits.
enum {
    MAX_INSTRUCTION_WORDS = 65535,
    MAX_PARTS = MAX_INSTRUCTION_WORDS - 3,
    MAX_STRING_BYTES = 65535,
    MAX_ID_BOUND = 4194303,
    MAX_GLOBAL_VARIABLES = 65535,
    MAX_LOCAL_VARIABLES = 524287,
    MAX_SWITCH_LABELS = 16383,
    MAX_PARAMETERS = 255,
    MAX_NESTING = 1023,
};

// The twins of an array or a record. Values are always plain; only memory that the host sees is laid out.
typedef enum Form {
    FORM_PLAIN,
    FORM_LAID_OUT, // plus the LayoutRule, for an array
    FORM_BLOCK = FORM_LAID_OUT + LAYOUT_STD430 + 1,
    FORM_BUFFER_BLOCK,
    FORM_COUNT
} Form;

// Memory, as a variable and a path into it.
typedef struct Place {
    const IrGlobal *global; // NULL for function memory
    Id base;
    SpvStorageClass storage;
    const Type *type;
    Form form;
    bool is_varying; // reached through a descriptor index that may differ by invocation
    bool is_volatile;
    uint32_t depth;
    Id path[TYPE_MAX_DEPTH + 4];
} Place;

typedef struct GlobalState {
    Id id;
    Id type;          // of what it holds; of one descriptor in an array
    Id base_instance; // for `InstanceId`: the variable that must be added to it
    SpvStorageClass storage;
    Form form;
    uint32_t access; // ACCESS_ bits, over the whole module
    uint32_t stages; // IN_ bits of the entry points that reach or list it
    bool is_coherent, is_invariant;
} GlobalState;

typedef struct ValueState {
    Id id;
    Id block; // for an access chain: where it was emitted, which is as far as it is reused
} ValueState;

typedef struct UniqueSlot {
    uint32_t hash;
    uint32_t start, length; // of its instruction in SECTION_GLOBALS
    Id id;                  // 0 if the slot is free
} UniqueSlot;

// A number of one word, which most constants are.
typedef struct NumberSlot {
    uint32_t word;
    Id id; // 0 if the slot is free
} NumberSlot;

typedef struct NumberTable {
    NumberSlot *slots;
    uint32_t count, capacity;
} NumberTable;

typedef struct Construct Construct;

// A loop whose header block is still open.
typedef struct OpenHeader {
    Id merge, step;
} OpenHeader;

enum { COMMON_OPCODES = 512 };

typedef struct Writer {
    Arena *arena;
    const IrModule *module;
    const SpirvOptions *options;
    Diagnostics *diagnostics;
    const IrEffects *effects;
    SpirvModule result;
    Site site; // what is being written

    Words sections[SECTION_COUNT];
    Words stack; // operands being gathered
    Id bound;
    bool is_past_limit;

    SpirvFeatures refused;
    bool checked_opcodes[COMMON_OPCODES];
    bool checked_extended[GLSLstd450Count];
    Id sets[SPIRV_SET_COUNT];

    UniqueSlot *uniques;
    uint32_t unique_count, unique_capacity;
    Id (*types)[FORM_COUNT]; // by Type.id
    NumberTable numbers[SCALAR_KIND_COUNT];
    Map aggregates; // the id of each large constant

    GlobalState *globals; // by IrGlobal.index
    Id *functions;        // by IrFunction.index
    Id kill_function;
    SpvOp discard;
    bool discards;
    uint32_t stages;         // IN_ bits; none in a library
    uint32_t barrier_memory; // what a barrier orders, as memory semantics

    ValueState *values; // by IrValue.id
    uint32_t value_room;
    Id block; // the open one; 0 where code cannot be reached
    OpenHeader header;
    Construct *construct; // the innermost loop or switch
    uint32_t nesting, variable_count;

    Vec(bool) is_named; // by id
    Map files;          // the OpString of each source
    Span line;          // the line that the last OpLine of this block gave
    uint32_t line_end;  // where that OpLine ends in SECTION_CODE
} Writer;

// words.c

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, (uint32_t)COUNT_OF(((const uint32_t[]){__VA_ARGS__}))
// An instruction with all of its operands.
#define DECLARE(w, section, opcode, ...) spv_instruction(w, section, opcode, WORDS(__VA_ARGS__))
#define EMIT(w, opcode, ...) DECLARE(w, SECTION_CODE, opcode, __VA_ARGS__)
// An instruction that gives a value: the type comes first, and the new id is returned.
#define COMPUTE(w, opcode, ...) spv_compute(w, opcode, WORDS(__VA_ARGS__))
#define EXTENDED(w, instruction, ...) spv_extended(w, SPIRV_GLSL, instruction, WORDS(__VA_ARGS__))

// In needs.c. Only the first is reported.
RARE void spv_past_limit(Writer *w, uint32_t limit, const char *what);
// Checks that the target has the instruction, and makes room for it.
RARE void spv_prepare(Writer *w, Section section, SpvOp opcode, uint32_t operand_count);

static inline Id spv_new_id(Writer *w) {
    if (w->bound == MAX_ID_BOUND) spv_past_limit(w, MAX_ID_BOUND, "ids in a module");
    return w->bound++;
}

// Adds an instruction and returns its operands, to be filled in before anything else is added to that section.
static IN_LINE uint32_t *spv_begin(Writer *w, Section section, SpvOp opcode, uint32_t operand_count) {
    Words *words = &w->sections[section];
    if ((uint32_t)opcode >= COMMON_OPCODES || !w->checked_opcodes[opcode] || operand_count >= MAX_INSTRUCTION_WORDS ||
        operand_count >= words->capacity - words->count) {
        spv_prepare(w, section, opcode, operand_count);
    }
    uint32_t *instruction = words->items + words->count;
    words->count += operand_count + 1;
    instruction[0] = (operand_count + 1) << SpvWordCountShift | opcode;
    return instruction + 1;
}

static IN_LINE void spv_instruction(Writer *w, Section section, SpvOp opcode, const uint32_t *operands,
                                    uint32_t count) {
    uint32_t *to = spv_begin(w, section, opcode, count);
    for (uint32_t i = 0; i < count; i++) to[i] = operands[i];
}

Id spv_compute(Writer *w, SpvOp opcode, const uint32_t *type_and_operands, uint32_t count);
Id spv_extended(Writer *w, SpirvTable set, uint32_t instruction, const uint32_t *type_and_operands, uint32_t count);
// A type (`type` is 0) or a constant, declared only the first time.
Id spv_unique(Writer *w, SpvOp opcode, Id type, const uint32_t *operands, uint32_t count);
void spv_decorate(Writer *w, Id target, SpvDecoration decoration);
void spv_decorate_with(Writer *w, Id target, SpvDecoration decoration, uint32_t literal);

// An instruction of any length is gathered on the stack, from a mark that `w->stack.count` gave.
static inline void spv_push(Writer *w, uint32_t word) {
    VEC_PUSH(w->arena, &w->stack, word);
}
// Fills `length / 4 + 1` words.
void spv_pack_string(uint32_t *words, const char *text, size_t length);
void spv_push_string(Writer *w, const char *text, size_t length);
void spv_pop_instruction(Writer *w, uint32_t mark, Section section, SpvOp opcode);
Id spv_pop_compute(Writer *w, uint32_t mark, SpvOp opcode);
Id spv_pop_unique(Writer *w, uint32_t mark, SpvOp opcode, Id type);

// needs.c

// Declares what a term needs, or reports that the target lacks it. `cause` is a type to name in place of the site.
void spv_need(Writer *w, SpirvTable table, uint32_t value, const Type *cause);
void spv_need_term(Writer *w, SpirvTable table, const SpirvTerm *term, const Type *cause);
// A name that the target chose, or NULL after reporting that SPIR-V has none such.
const SpirvTerm *spv_chosen_term(Writer *w, SpirvTable table, const char *name, const char *decision);
// Where the user wrote what is being emitted.
Span spv_user_span(const Writer *w);
Diagnostic *spv_unsupported(Writer *w, const char *feature, const char *format, ...) PRINTF_LIKE(3);

// types.c

Id spv_declare_type(Writer *w, const Type *type, Form form);
Id spv_pointer_type(Writer *w, SpvStorageClass storage, Id pointee);
Id spv_vector_type(Writer *w, ScalarKind scalar, uint32_t lanes);
// The block around a `[]T` global.
Id spv_wrapper_type(Writer *w, const IrGlobal *global, Form block);
// The form of an element or a field.
Form spv_part_form(const Type *whole, Form form, const Type *part);

static inline Id spv_twin(Writer *w, const Type *type, Form form) {
    Id id = w->types[type->id][form];
    return id ? id : spv_declare_type(w, type, form);
}

static inline Id spv_type(Writer *w, const Type *type) {
    return spv_twin(w, type, FORM_PLAIN);
}

// constants.c

Id spv_constant(Writer *w, const IrValue *constant);
Id spv_constant_of(Writer *w, const Type *type, const Scalar *cells);
// A scalar or a vector with `value` in every lane.
Id spv_splat(Writer *w, const Type *type, Scalar value);
Id spv_u32(Writer *w, uint32_t value);
Id spv_zero(Writer *w, const Type *type);
Id spv_spec_constant(Writer *w, const IrValue *initial);

// Of data. Pointers and handles are made where they are used: see memory.c and textures.c.
static inline Id spv_value(Writer *w, const IrValue *value) {
    return ir_is_constant(value) ? spv_constant(w, value) : w->values[value->id].id;
}

// globals.c and entries.c

void spv_write_globals(Writer *w);
void spv_write_entries(Writer *w);

// functions.c

void spv_write_functions(Writer *w, Arena *scratch, const Program *program);
// A function variable. `initial` is a constant, or 0.
Id spv_variable(Writer *w, const Type *type, Id initial);
Id spv_call(Writer *w, const IrValue *call);

// control.c

void spv_write_body(Writer *w, const IrBlock *body);
bool spv_is_in_loop(const Writer *w);

// A loop of the writer's own, whose body is emitted between the two calls and runs for each index below `count`.
typedef struct CountedLoop {
    Id index, next, header, step, merge;
} CountedLoop;

CountedLoop spv_begin_counted_loop(Writer *w);
void spv_end_counted_loop(Writer *w, const CountedLoop *loop, uint32_t count);

// memory.c

void spv_locate(Writer *w, const IrValue *pointer, Place *place);
// Moves to a field, an element, a column or a lane. `field` is ignored unless the place is a record.
void spv_step_into(Place *place, Id index, uint32_t field);
Id spv_address(Writer *w, const Place *place);
// Of a pointer, or of where a handle is kept.
Id spv_pointer(Writer *w, const IrValue *pointer);
Id spv_memory_operation(Writer *w, const IrValue *instruction);
void spv_store(Writer *w, const Place *place, Id address, Id value);
Id spv_atomic(Writer *w, const IrValue *instruction, SpvOp opcode);

// twins.c

Id spv_load_laid_out(Writer *w, const Place *place);
void spv_store_laid_out(Writer *w, const Place *place, Id value);

// operations.c, bits.c and textures.c

// Emits any instruction but control, and returns its value if it has one.
Id spv_operation(Writer *w, const IrValue *instruction);
// `condition` has as many lanes as `type`, or else one.
Id spv_select(Writer *w, const Type *type, const Type *condition_type, Id condition, Id if_true, Id if_false);
// A scalar in each of `lanes` lanes.
Id spv_spread(Writer *w, ScalarKind scalar, uint32_t lanes, Id value);
Id spv_shift(Writer *w, const IrValue *instruction);
Id spv_bit_field(Writer *w, const IrValue *instruction);
Id spv_wide_bit_function(Writer *w, const IrValue *instruction);
Id spv_handle(Writer *w, const IrValue *handle);
Id spv_texture_operation(Writer *w, const IrValue *instruction);

// debug.c

// These do nothing if `name` is NULL, the id has a name, or names are stripped.
void spv_name(Writer *w, Id id, const Name *name);
void spv_name_member(Writer *w, Id record, uint32_t member, const char *name);
// Embeds the file that holds the span, the first time, and returns its id; 0 if the span is nowhere.
Id spv_source(Writer *w, Span span);
void spv_line(Writer *w, Span span);

static inline bool spv_has_lines(const Writer *w) {
    return w->options->debug && !w->options->strip;
}

#endif
