// Names, and for a debugger the source and its lines.
#include "spirv/writer/state.h"

// A name is only a label, so one that SPIR-V cannot hold is cut short.
static void push_name(Writer *w, const char *text, size_t length) {
    spv_push_string(w, text, length < MAX_STRING_BYTES ? length : MAX_STRING_BYTES);
}

void spv_name(Writer *w, Id id, const Name *name) {
    if (!name || w->options->strip) return;
    if (id >= w->is_named.count) {
        uint32_t extra = id + 256 - w->is_named.count;
        VEC_RESERVE(w->arena, &w->is_named, extra);
        memset(w->is_named.items + w->is_named.count, 0, extra * sizeof(bool));
        w->is_named.count += extra;
    }
    if (w->is_named.items[id]) return;
    w->is_named.items[id] = true;
    uint32_t length = name->length < MAX_STRING_BYTES ? name->length : MAX_STRING_BYTES;
    uint32_t *operands = spv_begin(w, SECTION_NAMES, SpvOpName, 2 + length / 4);
    operands[0] = id;
    spv_pack_string(operands + 1, name->text, length);
}

void spv_name_member(Writer *w, Id record, uint32_t member, const char *name) {
    if (w->options->strip) return;
    uint32_t mark = w->stack.count;
    spv_push(w, record);
    spv_push(w, member);
    push_name(w, name, strlen(name));
    spv_pop_instruction(w, mark, SECTION_NAMES, SpvOpMemberName);
}

// As much as one string can hold without splitting a character.
static uint32_t piece_length(const char *text, uint32_t left) {
    if (left <= MAX_STRING_BYTES) return left;
    uint32_t length = MAX_STRING_BYTES;
    while (((uint8_t)text[length] & 0xC0) == 0x80) length--;
    return length;
}

static void write_text(Writer *w, Id file, const Source *source) {
    // A comment may hold a NUL, which would end the string.
    char *text = arena_copy(w->arena, source->text, source->length + 1);
    for (uint32_t i = 0; i < source->length; i++) {
        if (!text[i]) text[i] = ' ';
    }
    uint32_t mark = w->stack.count;
    spv_push(w, SpvSourceLanguageUnknown);
    spv_push(w, 0);
    spv_push(w, file);
    uint32_t done = 0;
    do {
        uint32_t length = piece_length(text + done, source->length - done);
        spv_push_string(w, text + done, length);
        spv_pop_instruction(w, mark, SECTION_SOURCES, done ? SpvOpSourceContinued : SpvOpSource);
        done += length;
    } while (done < source->length);
}

Id spv_source(Writer *w, Span span) {
    const Source *source = source_of(w->module->sources, span);
    if (!source) return 0;
    Id *file = map_get(&w->files, pointer_key(source));
    if (file) return *file;
    file = ARENA_NEW(w->arena, Id);
    *file = spv_new_id(w);
    map_put(w->arena, &w->files, pointer_key(source), file);
    uint32_t mark = w->stack.count;
    spv_push(w, *file);
    push_name(w, source->path, strlen(source->path));
    spv_pop_instruction(w, mark, SECTION_SOURCES, SpvOpString);
    write_text(w, *file, source);
    return *file;
}

enum { LINE_WORDS = 4 };

void spv_line(Writer *w, Span span) {
    if (span.start >= w->line.start && span.start - w->line.start < w->line.length) return;
    Id file = spv_source(w, span);
    if (!file) return;
    Location location = source_locate(w->module->sources, span);
    w->line = (Span){span.start - location.line_offset, location.line_length + 1};
    // The last line turned out to need no code.
    Words *code = &w->sections[SECTION_CODE];
    if (w->line_end && w->line_end == code->count) code->count -= LINE_WORDS;
    EMIT(w, SpvOpLine, file, location.line, location.column);
    w->line_end = code->count;
}
