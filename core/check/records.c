#include "check/checker.h"

#include "ir/layout.h"

static const char *const layout_names[] = {"std140", "std430"};

static bool read_layout_rule(Checker *c, const Decl *decl, LayoutRule *rule) {
    const Decorators *decorators = read_decorators(c, decl, ON_RECORD);
    const Decorator *named = decorators->of[DECORATOR_LAYOUT];
    *rule = decorators->of[DECORATOR_PACKED] ? LAYOUT_PACKED : LAYOUT_NATURAL;
    if (!named) return !decorators->has_error;
    if (refuse_decorator(c, decorators->of[DECORATOR_PACKED], "a record with no `#[layout]`")) return false;
    int32_t index = read_word(c, named->arguments, "layout", layout_names, COUNT_OF(layout_names));
    if (index >= 0) *rule = (LayoutRule)(LAYOUT_STD140 + index);
    return index >= 0;
}

static bool read_format(Checker *c, const Expr *argument, Field *field) {
    const Name *name = check_constant_string(c, argument, "the format");
    if (!name) return false;
    field->format = vertex_format_by_name(name->text);
    if (!field->format) {
        Nearest nearest = {.wanted = name->text};
        for (uint32_t i = 0; i < vertex_format_count; i++) nearest_offer(&nearest, vertex_formats[i].name);
        Diagnostic *error = error_at(c, argument->span, "unknown vertex format \"%s\"", name->text);
        if (!diagnostic_suggest(error, &nearest)) {
            diagnostic_hint(error, "formats have WebGPU's names: \"unorm8x4\", \"sint16x2\", \"float16x4\"");
        }
        return false;
    }
    if (vertex_format_gives(field->format, field->type)) return true;
    error_at(c, argument->span, "the format \"%s\" cannot be read as `%s`, the type of `%s`", name->text,
             spell(c, field->type), field->name->text);
    return false;
}

static bool check_field_type(Checker *c, const Field *field, Span span, bool is_last) {
    if (!type_is_runtime_array(field->type)) {
        return require_data(c, field->type, span, arena_format(c->arena, "the field `%s`", field->name->text));
    }
    if (!is_last) error_at(c, field->span, "`%s` is a runtime array, so it must be the last field", field->name->text);
    return is_last;
}

static bool check_inner_layout(Checker *c, const Field *field, LayoutRule rule) {
    const Type *inner = field->type;
    while (inner->kind == TYPE_ARRAY) inner = inner->element;
    if (rule < LAYOUT_STD140 || inner->kind != TYPE_RECORD || layout_agrees_with(inner, rule)) return true;
    const char *layout = layout_names[rule - LAYOUT_STD140];
    Diagnostic *error = error_at(c, field->span, "the field `%s` holds `%s`, which %s would lay out differently",
                                 field->name->text, spell(c, inner), layout);
    diagnostic_note(error, inner->span, "`%s` is declared here", inner->name->text);
    diagnostic_hint(error, "mark `%s` with `#[layout(\"%s\")]` too", inner->name->text, layout);
    return false;
}

static bool declare_field(Checker *c, const Decl *decl, bool is_last, Field *field, VaryingMarks *marks) {
    const Decorators *decorators = read_decorators(c, decl, ON_FIELD);
    *field = (Field){.name = decl->name, .type = check_type(c, decl->type), .span = decl->span};
    if (!field->type || !check_field_type(c, field, decl->type->span, is_last)) return false;
    if (!decl->decorators) return true;
    bool is_good = read_varying_marks(c, decorators, decl, field->type, marks);
    const Decorator *offset = decorators->of[DECORATOR_OFFSET];
    const Decorator *format = decorators->of[DECORATOR_FORMAT];
    field->has_offset = offset != NULL;
    if (offset) is_good &= check_constant_u32(c, offset->arguments, "an offset", 0, TYPE_MAX_BYTES, &field->offset);
    if (format) is_good &= read_format(c, format->arguments, field);
    return is_good && !decorators->has_error;
}

static void report_misplaced_field(Checker *c, const Type *record, const Field *field) {
    uint32_t align = layout_of_field(field, record->rule).align;
    if (field->offset % align) {
        error_at(c, field->span, "the offset %u of `%s` is misaligned: `%s` needs a multiple of %u", field->offset,
                 field->name->text, spell(c, field->type), align);
        return;
    }
    const Field *before = field - 1;
    uint64_t end = before->offset + layout_of_field(before, record->rule).size;
    Diagnostic *error = error_at(c, field->span, "`%s` at offset %u overlaps `%s`, or lies before it",
                                 field->name->text, field->offset, before->name->text);
    diagnostic_note(error, before->span, "`%s` ends at offset %u", before->name->text, (uint32_t)end);
}

const Type *declare_record(Checker *c, const Decl *decl) {
    LayoutRule rule = LAYOUT_NATURAL;
    DeclList members = {0};
    bool is_good = read_layout_rule(c, decl, &rule);
    is_good &= expand_members(c, decl->members, "field", &members);
    if (is_good && !members.count) {
        error_at(c, decl->span, "the record `%s` needs at least one field", decl->name->text);
        return NULL;
    }
    Field *fields = ARENA_ARRAY(c->arena, Field, members.count);
    VaryingMarks *marks = ARENA_ARRAY(c->arena, VaryingMarks, members.count);
    for (uint32_t i = 0; i < members.count; i++) {
        is_good &= declare_field(c, members.items[i], i + 1 == members.count, &fields[i], &marks[i]) &&
                   check_inner_layout(c, &fields[i], rule);
    }
    if (!is_good) return NULL;
    const Name *module = c->frame->module->file->module;
    const Type *record = type_record(c->types, module, decl->name, decl->span, rule, fields, members.count);
    if (type_is_too_large(record)) {
        diagnostic_hint(error_at(c, decl->span, "the record `%s` is too large", decl->name->text), TYPE_LIMITS_HINT);
        return NULL;
    }
    const Field *misplaced = layout_misplaced_field(record);
    if (misplaced) {
        report_misplaced_field(c, record, misplaced);
        return NULL;
    }
    map_put(c->arena, &c->field_marks, pointer_key(record), marks);
    return record;
}

static const Type *check_enum_storage(Checker *c, const Decl *decl) {
    if (!decl->type) return type_scalar(c->types, SCALAR_I32);
    const Type *type = check_type(c, decl->type);
    if (!type || (type->kind == TYPE_SCALAR && scalar_in(type->scalar, HAS_INTEGER))) return type;
    error_at(c, decl->type->span, "the enum `%s` must be stored as an integer, not as `%s`", decl->name->text,
             spell(c, type));
    return NULL;
}

// `value` comes in as one more than the member before.
static bool check_member_value(Checker *c, const Decl *member, const Type *storage, Wide *value) {
    read_decorators(c, member, ON_OTHER);
    if (member->value) {
        Operand given = check_constant(c, member->value, storage, "an enum's value");
        *value = given.kind == OPERAND_VALUE ? wide_of(given.value) : 0;
        return given.kind == OPERAND_VALUE;
    }
    if (wide_fits(*value, storage->scalar)) return true;
    error_at(c, member->span, "`%s` would be %s, which does not fit in `%s`", member->name->text,
             format_wide(c, *value), spell(c, storage));
    *value = 0;
    return false;
}

const Type *declare_enum(Checker *c, const Decl *decl) {
    read_decorators(c, decl, ON_OTHER);
    const Type *storage = check_enum_storage(c, decl);
    DeclList list = {0};
    if (!expand_members(c, decl->members, "member", &list) || !storage) return NULL;
    if (!list.count) {
        error_at(c, decl->span, "the enum `%s` needs at least one member", decl->name->text);
        return NULL;
    }
    EnumMember *members = ARENA_ARRAY(c->arena, EnumMember, list.count);
    bool is_good = true;
    Wide value = 0;
    for (uint32_t i = 0; i < list.count; i++, value++) {
        is_good &= check_member_value(c, list.items[i], storage, &value);
        members[i] = (EnumMember){list.items[i]->name, list.items[i]->span, {.u = (uint64_t)value}};
    }
    const Name *module = c->frame->module->file->module;
    return is_good ? type_enum(c->types, module, decl->name, decl->span, storage->scalar, members, list.count) : NULL;
}

static void report_missing_part(Checker *c, const Type *type, const Name *name, Span span) {
    bool is_record = type->kind == TYPE_RECORD;
    Nearest nearest = {.wanted = name->text};
    for (uint32_t i = 0; i < type->count && diagnostics_want_hints(c->diagnostics); i++) {
        nearest_offer(&nearest, (is_record ? type->fields[i].name : type->members[i].name)->text);
    }
    Diagnostic *error =
        error_at(c, span, "`%s` has no %s `%s`", spell(c, type), is_record ? "field" : "member", name->text);
    if (!diagnostic_suggest(error, &nearest))
        diagnostic_note(error, type->span, "`%s` is declared here", type->name->text);
}

int32_t find_field(Checker *c, const Type *record, const Name *name, Span span) {
    for (uint32_t i = 0; i < record->count; i++) {
        if (record->fields[i].name == name) return (int32_t)i;
    }
    report_missing_part(c, record, name, span);
    return -1;
}

Operand check_enum_member(Checker *c, const Type *type, const Name *name, Span span) {
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->members[i].name == name) {
            return value_operand(ir_constant_splat(c->ir, type, type->members[i].value), span);
        }
    }
    report_missing_part(c, type, name, span);
    return no_operand();
}
