// Whole arrays and records, moved between laid-out memory and plain values.
#include "spirv/writer/state.h"

// Before OpCopyLogical a value is rebuilt part by part. Past this many cells it is moved in pieces instead, with a loop
// for each array, so that the code does not grow with the data.
enum { LARGEST_REBUILT = 32 };

static Id convert(Writer *w, Id value, const Type *type, Form from, Form to) {
    if (from == to) return value;
    if (w->options->version >= 14) return COMPUTE(w, SpvOpCopyLogical, spv_twin(w, type, to), value);
    uint32_t mark = w->stack.count;
    spv_push(w, spv_twin(w, type, to));
    for (uint32_t i = 0; i < type->count; i++) {
        const Type *part = type_part(type, i);
        Form part_from = spv_part_form(type, from, part);
        Id taken = COMPUTE(w, SpvOpCompositeExtract, spv_twin(w, part, part_from), value, i);
        spv_push(w, convert(w, taken, part, part_from, spv_part_form(type, to, part)));
    }
    return spv_pop_compute(w, mark, SpvOpCompositeConstruct);
}

static bool moves_whole(const Writer *w, const Place *place) {
    return place->form == FORM_PLAIN || w->options->version >= 14 || place->type->cells <= LARGEST_REBUILT ||
           w->is_past_limit;
}

static Place part_of(const Place *whole, Id index, uint32_t field) {
    Place part = *whole;
    spv_step_into(&part, index, field);
    return part;
}

static Id element_address(Writer *w, Id variable, const Type *array, Id index) {
    Id pointer = spv_pointer_type(w, SpvStorageClassFunction, spv_type(w, array->element));
    return COMPUTE(w, SpvOpAccessChain, pointer, variable, index);
}

static Id load_fields(Writer *w, const Place *place) {
    uint32_t mark = w->stack.count;
    spv_push(w, spv_type(w, place->type));
    for (uint32_t i = 0; i < place->type->count; i++) {
        Place field = part_of(place, spv_u32(w, i), i);
        spv_push(w, spv_load_laid_out(w, &field));
    }
    return spv_pop_compute(w, mark, SpvOpCompositeConstruct);
}

static Id load_elements(Writer *w, const Place *place) {
    Id copy = spv_variable(w, place->type, 0);
    CountedLoop loop = spv_begin_counted_loop(w);
    Place element = part_of(place, loop.index, 0);
    Id value = spv_load_laid_out(w, &element);
    EMIT(w, SpvOpStore, element_address(w, copy, place->type, loop.index), value);
    spv_end_counted_loop(w, &loop, place->type->count);
    return COMPUTE(w, SpvOpLoad, spv_type(w, place->type), copy);
}

Id spv_load_laid_out(Writer *w, const Place *place) {
    if (!moves_whole(w, place))
        return place->type->kind == TYPE_RECORD ? load_fields(w, place) : load_elements(w, place);
    Id address = spv_address(w, place);
    Id value = COMPUTE(w, SpvOpLoad, spv_twin(w, place->type, place->form), address);
    return w->is_past_limit ? value : convert(w, value, place->type, place->form, FORM_PLAIN);
}

static void store_fields(Writer *w, const Place *place, Id value) {
    for (uint32_t i = 0; i < place->type->count; i++) {
        Place field = part_of(place, spv_u32(w, i), i);
        spv_store_laid_out(w, &field, COMPUTE(w, SpvOpCompositeExtract, spv_type(w, field.type), value, i));
    }
}

static void store_elements(Writer *w, const Place *place, Id value) {
    Id copy = spv_variable(w, place->type, 0);
    EMIT(w, SpvOpStore, copy, value);
    CountedLoop loop = spv_begin_counted_loop(w);
    Place element = part_of(place, loop.index, 0);
    Id address = element_address(w, copy, place->type, loop.index);
    spv_store_laid_out(w, &element, COMPUTE(w, SpvOpLoad, spv_type(w, element.type), address));
    spv_end_counted_loop(w, &loop, place->type->count);
}

void spv_store_laid_out(Writer *w, const Place *place, Id value) {
    if (w->is_past_limit) return;
    if (moves_whole(w, place)) {
        Id converted = convert(w, value, place->type, FORM_PLAIN, place->form);
        spv_store(w, place, spv_address(w, place), converted);
    } else if (place->type->kind == TYPE_RECORD) {
        store_fields(w, place, value);
    } else {
        store_elements(w, place, value);
    }
}
