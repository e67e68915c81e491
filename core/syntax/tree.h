// The syntax tree. It never changes once parsed, so every target checks the same one. Lists are linked through `next`.
#ifndef SHADELUA_SYNTAX_TREE_H
#define SHADELUA_SYNTAX_TREE_H

#include "base/name.h"
#include "base/source.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Decl Decl;

// clang-format off
// X(name, spelling)
#define OPERATORS(X)                                                                                                   \
    X(NONE, "")                                                                                                        \
    X(ADD, "+") X(SUBTRACT, "-") X(MULTIPLY, "*") X(DIVIDE, "/") X(REMAINDER, "%")                                     \
    X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(AND, "&") X(XOR, "^") X(OR, "|")                                        \
    X(EQUAL, "==") X(NOT_EQUAL, "!=") X(LESS, "<") X(LESS_EQUAL, "<=") X(GREATER, ">") X(GREATER_EQUAL, ">=")          \
    X(AND_THEN, "&&") X(OR_ELSE, "||")                                                                                 \
    X(NEGATE, "-") X(NOT, "!") X(COMPLEMENT, "~") X(ADDRESS, "&") X(DEREFERENCE, "*")

typedef enum Operator {
#define X(name, spelling) OPERATOR_##name,
    OPERATORS(X)
#undef X
} Operator;
// clang-format on

const char *operator_spelling(Operator op);

static inline uint32_t operator_length(Operator op) {
#define X(name, spelling) sizeof(spelling) - 1,
    static const uint8_t lengths[] = {OPERATORS(X)};
#undef X
    return lengths[op];
}

// Types are expressions too: a NAME, a MEMBER (`lib.Ray`), an INDEX (`Texture2D[u32]`), an ARRAY_TYPE or a
// POINTER_TYPE. Brackets leave no node.
typedef enum ExprKind {
    EXPR_ERROR,        // already reported
    EXPR_INTEGER,      // integer
    EXPR_FLOAT,        // real
    EXPR_BOOL,         // integer, 0 or 1
    EXPR_STRING,       // name, with escapes resolved
    EXPR_NAME,         // name
    EXPR_MEMBER,       // left.name; `mark` is the name
    EXPR_INDEX,        // left[right]
    EXPR_CALL,         // left(list)
    EXPR_UNARY,        // op left
    EXPR_BINARY,       // left op right; `mark` is the operator
    EXPR_CONDITIONAL,  // left ? list : list->next
    EXPR_CAST,         // left as right
    EXPR_BRACES,       // left { list }, where left is a type
    EXPR_FIELD_VALUE,  // name: left, only in the list of BRACES; `mark` is the name
    EXPR_ARRAY_TYPE,   // [right]left; right is NULL in `[]T` and `[]const T`, and the NAME `_` in `[_]T`
    EXPR_POINTER_TYPE, // *left, *const left
    EXPR_DOLLAR,       // $name; `$target.has("X")`, `$assert(c, "m")` and hook calls are MEMBERs and CALLs around it
} ExprKind;

struct Expr {
    uint8_t kind;  // ExprKind
    uint8_t op;    // Operator
    bool is_const; // ARRAY_TYPE, POINTER_TYPE
    uint32_t mark; // a Span.start inside `span`
    Span span;     // the whole expression
    Expr *next;
    Expr *left;
    union {
        Expr *right;
        Expr *list;
        const Name *name;
        uint64_t integer;
        double real;
    };
};

// #[name(arguments)]
typedef struct Decorator {
    const Name *name;
    Span span; // the name
    Expr *arguments;
    struct Decorator *next;
} Decorator;

// A bare name in a list: a part of a module path, an imported name, a generic parameter.
typedef struct Word {
    const Name *name;
    Span span;
    struct Word *next;
} Word;

typedef struct SwitchArm {
    Span span;    // `case` or `default`
    Expr *labels; // NULL for `default`
    Stmt *body;   // a BLOCK
    struct SwitchArm *next;
} SwitchArm;

typedef enum StmtKind {
    STMT_BLOCK,       // { body }, a list
    STMT_DECLARATION, // decl, a VAL or VAR
    STMT_ASSIGN,      // target op= value; op is NONE for `=`
    STMT_EXPRESSION,  // value; a CALL (`$assert(...)` and hook calls included)
    STMT_IF,          // if (value) body else otherwise; otherwise is NULL, a BLOCK or an IF
    STMT_WHILE,       // while (value) body
    STMT_FOR,         // for (start; value; step) body; each of the three may be NULL
    STMT_FOR_RANGE,   // for (decl->name: decl->type in decl->value..value) body; decl is a VAL
    STMT_SWITCH,      // switch (value) { arms }
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN, // value may be NULL
    STMT_DISCARD,
    STMT_STATIC_IF,  // as IF; otherwise is NULL, a BLOCK or a STATIC_IF
    STMT_STATIC_FOR, // as FOR_RANGE
} StmtKind;

struct Stmt {
    uint8_t kind; // StmtKind
    uint8_t op;   // Operator
    Span span;    // a simple statement whole; the keyword of a compound one; a BLOCK from `{` to `}`
    Stmt *next;
    Expr *value;
    Stmt *body; // a BLOCK, except in a BLOCK
    union {
        Decl *decl;
        Expr *target;
        Stmt *otherwise;
        SwitchArm *arms;
        Stmt *start;
    };
    Stmt *step;
};

typedef enum DeclKind {
    DECL_USE,       // use path as name; use path.{words}; `name` is the alias or last part, or NULL with words
    DECL_VAL,       // val name: type = value; either may be NULL, here and in VAR
    DECL_VAR,       //
    DECL_FUN,       // fun name[words](members) type body; type and body may be NULL
    DECL_REC,       // rec name { members }
    DECL_ENUM,      // enum name: type { members }
    DECL_DEF,       // def name = type; type is NULL in a handle's declaration
    DECL_MEMBER,    // a field or a parameter (name: type), or an enum's member (name = value)
    DECL_STATIC_IF, // $if (value) { members } $else { otherwise }, in any list of declarations, fields or parameters
    DECL_DIRECTIVE, // value, a CALL of a DOLLAR
} DeclKind;

typedef enum StageWord { STAGE_WORD_NONE, STAGE_WORD_VERTEX, STAGE_WORD_FRAGMENT, STAGE_WORD_COMPUTE } StageWord;
typedef enum ParameterWord { PARAMETER_PLAIN, PARAMETER_UNIFORM, PARAMETER_PUSH, PARAMETER_INSTANCE } ParameterWord;

struct Decl {
    uint8_t kind;           // DeclKind
    uint8_t stage;          // StageWord; the sizes of `compute(x, y)` are the list `value`
    uint8_t parameter_word; // ParameterWord
    bool is_public;
    bool is_broken;      // a syntax error left only `kind` and `name` to be trusted
    bool is_body_broken; // a function whose signature is whole, with a syntax error in its body
    Span span;           // the name; a USE's path; else the first token
    const Name *name;
    Span doc; // the `///` lines before it
    Decl *next;
    Decorator *decorators;
    Expr *type;
    Expr *value;
    Decl *members;
    Word *words;
    union {
        Stmt *body;
        Decl *otherwise;
        Word *path;
    };
};

typedef struct SyntaxTree {
    const Source *source;
    Decl *declarations;
    bool lost_declarations; // a syntax error may have swallowed one, so an unknown name proves nothing
} SyntaxTree;

#endif
