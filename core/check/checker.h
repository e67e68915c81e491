// The checker's own state, and the table of contents of this folder. It checks and builds IR in one walk.
// Module-scope names are resolved on first use. After an error a function returns NULL or an OPERAND_ERROR, and whoever
// receives one stays silent.
#ifndef SHADELUA_CHECK_CHECKER_H
#define SHADELUA_CHECK_CHECKER_H

#include "check/check.h"
#include "check/decorators.h"
#include "check/operand.h"
#include "eval/eval.h"
#include "ir/builder.h"
#include "ir/effects.h"
#include "ir/site.h"

enum {
    MAX_PARAMETERS = 15,
    MAX_CHECK_DEPTH = 2000, // expressions, statements, imports and declarations that wait for one another
    MAX_GENERIC_NAMES = 64,
    MAX_GENERIC_COPIES = 10000,
    MAX_UNROLLED_PASSES = 100000,
    MAX_INSTRUCTIONS = 3000000,
    MAX_VISITS = 20000000, // to statements and expressions, which may make no instruction
    MAX_STEPS_IN_ALL = 3 * EVAL_DEFAULT_STEP_LIMIT,
    MAX_UNTYPED_OPERATIONS = 10000,
    MAX_FUNCTIONS_TIMES_GLOBALS = 100000000, // the most that the table of effects can hold
    MAX_LOCATIONS = 256,
};

#define RECURSION_HINT "a GPU has no call stack; write a loop"
#define TYPE_LIMITS_HINT                                                                                               \
    "a type holds at most 2^26 scalars, 1 GiB and 64 levels, with 4096 fields a record and 65536 in all"

typedef struct StageInfo StageInfo;
typedef Vec(const Decl *) DeclList;
typedef enum Progress { PROGRESS_NONE, PROGRESS_STARTED, PROGRESS_DONE } Progress;

// A module-scope name.
typedef struct Symbol {
    Binding binding; // its operand is set once resolved
    const Decl *decl;
    Module *module;
    struct Symbol *original; // of a name that `use` brought in
    Progress progress;
} Symbol;

struct Module {
    const SourceFile *file;
    Progress progress;
    Map by_name;
    Vec(Symbol *) symbols;
    bool has_gaps; // an error hid some declarations, so an unknown name proves nothing
    // While it is being imported: by whom, and where.
    Module *importer;
    Span imported_at;
};

// A type, or else an array length.
typedef struct GenericValue {
    const Type *type;
    uint32_t length;
} GenericValue;

// A function with its generic parameters filled in.
typedef struct Instance {
    Function *function;
    IrFunction *ir;
    const GenericValue *generics;
    const struct Instance *caller; // of a generic copy: where it was first needed
    Span called_at;
    struct Instance *same_hash;             // an earlier copy in `Function.copies`
    const Type *parameters[MAX_PARAMETERS]; // NULL after an error
    const Type *result;                     // as declared; NULL after an error
    bool is_signature_bad, is_body_bad;
    Progress body;
    Progress purity; // of the search for module variables, before a constant calls it
    bool is_runnable;
    const IrValue *impurity; // an instruction that uses one
} Instance;

struct Function {
    const Decl *decl;
    Module *module;
    DeclList parameters;
    uint32_t generic_count;
    const IrInstruction *instruction;
    bool has_op, is_test;
    StageInfo *stage;
    Vec(Instance *) instances;
    Map copies; // those of a generic function, by `hash_generics`
};

// Whether control gets here. Joining paths takes the least.
typedef enum Path {
    PATH_LIVE,
    PATH_DISCARDED, // ended as far as the language goes, but a demoted invocation runs on
    PATH_DEAD,
} Path;

typedef struct Local {
    Binding binding;
    const struct Frame *frame;
    uint32_t scope;
    struct Local *previous, *shadowed;
    bool is_unrolled; // the counter of a `$for`
} Local;

// Checking one declaration or one function body.
typedef struct Frame {
    struct Frame *outer;
    Module *module;
    const Symbol *symbol;
    Instance *instance;
    IrBuilder builder;
    IrFunction scratch; // takes the instructions that nothing will use
    Local *locals;
    uint32_t scope;
    struct Breakable *breakable;
    Path path;
    bool has_gaps;         // an error hid some declarations
    bool may_have_left;    // or perhaps a `return`
    bool has_met_error;    // perhaps one that was reported elsewhere, so its IR is not whole
    bool is_skipped;       // on the side of `&&`, `||` or `?:` that a constant rules out
    bool wants_constant;   //
    const Binding *varies; // while it does: the first name that is not one
    Span varies_at;
} Frame;

enum { RECENT_FLOAT_BITS = 7 };

typedef struct NameUse {
    Local *local;
    const Operand *predeclared;
} NameUse;

struct Checker {
    Arena *arena;
    Workspace *workspace;
    const CheckRequest *request;
    Diagnostics *diagnostics;
    IrModule *ir;
    TypeTable *types;
    Evaluator *evaluator;
    Frame *frame;
    uint32_t depth;
    Vec(Module *) modules; // the root first
    Map modules_by_file;
    Vec(NameUse) name_uses;                               // by Name.id
    const Untyped *recent_floats[1 << RECENT_FLOAT_BITS]; // by a hash of the value
    Local *spare_locals;                                  // those of closed scopes
    Vec(Instance *) instances;
    Map instances_by_function;
    Map known_constants;
    Map field_marks; // record type to its VaryingMarks
    Vec(StageInfo *) stages;
    IrGlobalList built_ins;
    IrGlobalList variables;     // those with a role that are declared at module scope
    IrValueList reference_uses; // calls, atomics and image operations whose operands effects must judge
    IrValueList barriers;
    Vec(const SyntaxTree *) generated_trees;
    uint32_t generic_copies, unrolled_passes, generated_texts, visits;
    uint64_t steps_taken; // by all constants
    uint64_t generated_bytes, hook_argument_cells;
    bool has_descriptor_arrays;
    bool is_whole;        // the module has been checked, and each later question stands alone
    bool is_out_of_steps; // so that many endless constants take no longer than one
    bool is_too_large;    // nothing more is checked, and the errors that follow from that are not shown
};

// report.c: errors, with the generic copy and the `$for` pass that they arose in.
RARE Diagnostic *error_at(Checker *c, Span span, const char *format, ...) PRINTF_LIKE(3);
// An error about `span`, which `calls` lead to. Inside a std module it moves to the user's call.
Diagnostic *error_through_calls(Checker *c, const IrCallChain *calls, Span span, const char *message);
const char *spell(Checker *c, const Type *type);
const char *describe(Checker *c, Operand operand);
// The source text of a span, shortened if it is long.
const char *quote(Checker *c, Span span);
const char *plural(uint64_t count);
RARE void report_limit(Checker *c, Span span);

// Each true result is paired with `c->depth--`.
static inline bool descend(Checker *c, Span span) {
    if (c->depth >= MAX_CHECK_DEPTH || c->visits >= MAX_VISITS || c->ir->values_built > MAX_INSTRUCTIONS) {
        report_limit(c, span);
        return false;
    }
    c->visits++;
    c->depth++;
    return true;
}

// check.c
// After the module's own check: checks the bodies and the calls that have been added since.
void check_new_functions(Checker *c);

// modules.c: collecting a module's declarations and imports.
Module *collect_module(Checker *c, const SourceFile *file, Module *importer, Span imported_at);
// NULL after reporting that the module has no such public name.
Symbol *public_symbol(Checker *c, Module *module, const Name *name, Span span);

// names.c: scopes and look-up.
void push_frame(Checker *c, Frame *frame, Module *module);
void pop_frame(Checker *c);
void open_scope(Checker *c);
void close_scope(Checker *c);
Local *declare_local(Checker *c, const Name *name, Span span, Fixity fixity, Operand operand);
Operand use_symbol(Checker *c, Symbol *symbol, Span span);
// What the name means if no declaration hides it, or NULL.
const Operand *unhidden_predeclared(Checker *c, const Name *name);
void check_name(Checker *c, const Expr *expr, Operand *result);
// The `f` of `a.f(b)`, which only a function can be.
Operand check_method_name(Checker *c, const Name *name, Span span, Operand receiver);
// The intrinsic that `a.f()` calls, or NULL.
const Intrinsic *method_intrinsic(Checker *c, const Expr *member);

// directives.c: the `$` forms.
Operand check_dollar(Checker *c, const Expr *expr);
Operand check_target_field(Checker *c, const Expr *member);
// A call of `$name` or of `$target.has`.
bool is_dollar_call(const Expr *call);
Operand check_dollar_call(Checker *c, const Expr *call);
// False after an error.
bool check_static_condition(Checker *c, const Expr *condition, bool *is_taken);
// Fields or parameters, with their `$if`s decided and no name twice. False after an error.
bool expand_members(Checker *c, const Decl *first, const char *noun, DeclList *members);

// hooks.c: `$name(...)`.
static inline bool is_hook_call(const Expr *expr) {
    if (expr->kind != EXPR_CALL || expr->left->kind != EXPR_DOLLAR) return false;
    return !name_is(expr->left->name, "assert") && !name_is(expr->left->name, "target");
}

// `expected` may be NULL.
Operand check_hook_value(Checker *c, const Expr *call, const Type *expected, const Type *beside);
// NULL after an error.
const SyntaxTree *generate_declarations(Checker *c, const Expr *call);
void check_hook_statement(Checker *c, const Expr *call);

// spelling.c
Speller frame_speller(const Frame *frame);

// assertions.c
// A call of `assert` with one argument.
Operand check_assertion(Checker *c, const Expr *call);

// constants.c: expressions that must be known while compiling. `what` is the place, for messages.
// Gives a constant; or, if no type is wanted, perhaps a string or an untyped literal.
Operand check_constant(Checker *c, const Expr *expr, const Type *wanted, const char *what);
Operand check_constant_or_type(Checker *c, const Expr *expr, const char *what);
bool check_constant_u32(Checker *c, const Expr *expr, const char *what, uint32_t least, uint32_t most, uint32_t *value);
const Name *check_constant_string(Checker *c, const Expr *expr, const char *what);
// The constant that a run-time value always is, or NULL.
IrValue *known_constant(Checker *c, IrValue *value);

// options.c
Operand apply_option(Checker *c, const Decl *decl, Operand standard);
void check_options_are_declared(Checker *c);

// types.c: type expressions, aliases and handles.
const Type *check_type(Checker *c, const Expr *expr);
// Also allows a pointer, and gives a `[]T` as one.
const Type *check_parameter_type(Checker *c, const Expr *expr);
Operand check_array_type(Checker *c, const Expr *expr);
const Type *checked_array(Checker *c, const Type *element, uint32_t length, Span span);
Operand check_handle_argument(Checker *c, const Type *handle, const Expr *index);
const Type *declare_alias(Checker *c, const Decl *decl);
// `place` is "a local variable" or the like.
bool require_data(Checker *c, const Type *type, Span span, const char *place);

// records.c
const Type *declare_record(Checker *c, const Decl *decl);
const Type *declare_enum(Checker *c, const Decl *decl);
// The field's index, or -1 after an error.
int32_t find_field(Checker *c, const Type *record, const Name *name, Span span);
Operand check_enum_member(Checker *c, const Type *type, const Name *name, Span span);

// variables.c: module-scope `val` and `var`.
IrGlobal *add_global(Checker *c, Role role, const Type *type, const Name *name, Span span);
// What the name of a global means, where it is declared as `type`.
Operand global_operand(IrGlobal *global, const Type *type);
void apply_descriptor_marks(Checker *c, IrGlobal *global, const DescriptorMarks *marks);
void declare_variable(Checker *c, Symbol *symbol);
IrGlobal *built_in_global(Checker *c, BuiltIn built_in, const Type *declared, const Name *name, Span span);
bool require_type_or_value(Checker *c, const Decl *decl);
bool require_block_record(Checker *c, Role role, const Type *type, const Decl *decl);
bool check_block(Checker *c, Role role, const Type *type, const Name *name, Span span);
bool check_varying_type(Checker *c, const Type *type, const Name *name, Span span);

// functions.c: signatures and bodies.
Function *declare_function(Checker *c, const Decl *decl);
// NULL after an error. A function that is not generic has its one instance from the start.
Instance *instantiate(Checker *c, Function *function, const GenericValue *generics, Span called_at);
void check_body(Checker *c, Instance *instance);

// generics.c
// NULL after an error.
const GenericValue *infer_generics(Checker *c, const Function *function, const Operand *arguments, Span span);

// statements.c, loops.c and switch.c
typedef struct Breakable {
    struct Breakable *outer;
    bool is_loop;
    Path after; // of the `break`s so far
} Breakable;

static inline Path join_paths(Path a, Path b) {
    return a < b ? a : b;
}

void check_statement(Checker *c, const Stmt *stmt);
void check_statements(Checker *c, const Stmt *first);
// Ends the current block with `exit`, unless control never gets there.
void close_block(Checker *c, IrOp exit);
// Goes on in `block`, after a control instruction that control leaves by `path`.
void resume_block(Checker *c, IrBlock *block, Path path);
void check_loop(Checker *c, const Stmt *stmt);
void check_range_loop(Checker *c, const Stmt *stmt);
void check_unrolled_loop(Checker *c, const Stmt *stmt);
void check_switch(Checker *c, const Stmt *stmt);

typedef struct CountedLoop {
    IrBlock *outside;
    IrControl *control;
    IrValue *counter, *index;
    Path path;
} CountedLoop;

// What is emitted between the two is the body.
CountedLoop open_counted_loop(Checker *c, const Name *name, IrValue *from, IrValue *to);
void close_counted_loop(Checker *c, const CountedLoop *loop);

// expressions.c, access.c, operators.c, conditions.c, construct.c
void check_into(Checker *c, const Expr *expr, Operand *result);
// `expr` is a hook's call or a conditional.
Operand check_with_type(Checker *c, const Expr *expr, const Type *wanted, const Type *beside);
// The right side of an operator whose left has been checked. A list from a hook takes the left's type.
void check_value_beside(Checker *c, const Expr *expr, const Operand *left, Operand *right);
IrValue *check_condition(Checker *c, const Expr *expr);
Operand check_member(Checker *c, Operand base, const Expr *member);
Operand check_index(Checker *c, const Expr *expr);
Operand see_through_pointer(Operand operand);
Operand take_address(Checker *c, Operand operand, Span span);
Operand check_unary(Checker *c, const Expr *expr);
void check_binary(Checker *c, const Expr *expr, Operand *result);
void check_right_operand(Checker *c, const Operand *left, const Expr *binary, Operand *right);
Span operator_span(const Expr *binary);
// The result takes the place of `left`.
void apply_binary(Checker *c, Operator op, Operand *left, const Operand *right, Span at);
IrOp lane_operation(Operator op);
Operand check_short_circuit(Checker *c, Operand left, const Expr *expr);
Operand check_conditional(Checker *c, const Expr *expr, const Type *wanted);
Operand check_select(Checker *c, const Operand *arguments, Span span);
Operand check_cast(Checker *c, Operand operand, const Type *type, Span span);
Operand check_braces(Checker *c, const Expr *expr);

static IN_LINE Operand check_expression(Checker *c, const Expr *expr) {
    Operand operand;
    check_into(c, expr, &operand);
    return operand;
}

// Reads a place at once, so that what follows cannot change it. `wanted` is the type that the value is for, which a
// hook is then told, or NULL. The caller still coerces.
static IN_LINE void check_value_into(Checker *c, const Expr *expr, const Type *wanted, Operand *result) {
    if (wanted && (expr->kind == EXPR_CONDITIONAL || is_hook_call(expr))) {
        *result = check_with_type(c, expr, wanted, NULL);
    } else {
        check_into(c, expr, result);
        load_in_place(c, result);
    }
}

static IN_LINE Operand check_value_for(Checker *c, const Expr *expr, const Type *wanted) {
    Operand operand;
    check_value_into(c, expr, wanted, &operand);
    return operand;
}

static IN_LINE Operand check_value(Checker *c, const Expr *expr) {
    return check_value_for(c, expr, NULL);
}

// The type that a loaded operand has, or would have alone; NULL for a string or an error.
static IN_LINE const Type *lone_type(Checker *c, Operand operand) {
    if (operand.kind != OPERAND_UNTYPED) return operand.type;
    return type_vector(c->types, lone_scalar(operand.untyped), operand.untyped->lanes);
}

// calls.c, builtins.c, textures.c, intrinsics.c
typedef struct Call {
    const Expr *expr;
    Operand callee;
    Operand *arguments; // the receiver of `a.f(b)` first
    uint32_t count;
} Call;

void check_call(Checker *c, const Expr *expr, Operand *result);
// NULL if the count is right.
Diagnostic *report_argument_count(Checker *c, const Call *call, const char *name, uint32_t least, uint32_t most);
// NULL after an error.
IrValue *check_constructor(Checker *c, const Call *call);
void check_built_in(Checker *c, const Call *call, Operand *result);
Operand check_texture_call(Checker *c, const Call *call);
// NULL if there is none of that name.
const Intrinsic *intrinsic_by_name(const char *name);
void offer_intrinsic_names(Nearest *nearest);
// `receiver` is NULL unless the call is `a.f()`.
Operand check_intrinsic(Checker *c, const Intrinsic *intrinsic, const Expr *receiver, const Expr *call);

// emit.c: instructions, folded where their operands are constants.
IrValue *emit(Checker *c, IrOp op, const Type *type, IrValue *const *operands, uint32_t count);
IrValue *emit1(Checker *c, IrOp op, const Type *type, IrValue *a);
IrValue *emit2(Checker *c, IrOp op, const Type *type, IrValue *a, IrValue *b);
IrValue *emit_extract(Checker *c, IrValue *composite, uint32_t index);
IrValue *emit_swizzle(Checker *c, IrValue *vector, const uint8_t *lanes, uint32_t count);
// A scalar in each of that many lanes; a vector as it is.
IrValue *emit_widen(Checker *c, IrValue *value, uint32_t lanes);
IrValue *emit_convert(Checker *c, IrValue *value, ScalarKind scalar);
IrValue *emit_comparison(Checker *c, IrValue *left, IrValue *right, bool is_equal);
// The constant that a pure instruction gives for these constants; else NULL, perhaps with a fault.
IrValue *fold(Checker *c, const IrValue *instruction, IrValue *const *operands, const char **fault);
// Sends instructions to `block`, and returns the block that had them.
IrBlock *enter_block(Checker *c, IrBlock *block);
// Moves the instructions of `block` to the end of the current one.
void splice_block(Checker *c, const IrBlock *block);

static inline void emit_at(Checker *c, Span span) {
    c->frame->builder.span = span;
}

static inline Span member_span(const Expr *expr) {
    return (Span){expr->mark, expr->name->length};
}

// The `_` of `[_]T`.
static inline bool is_blank(const Expr *expr) {
    return expr->kind == EXPR_NAME && name_is(expr->name, "_");
}

static inline uint32_t count_expressions(const Expr *first) {
    uint32_t count = 0;
    LIST_EACH (const Expr, expr, first) count++;
    return count;
}

// references.c: overlapping pointers, and what may be done through one.
void check_references(Checker *c, const IrEffects *effects);

#endif
