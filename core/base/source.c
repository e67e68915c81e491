#include "base/source.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

// Takes one character from the front of [*at, end).
typedef uint32_t (*Decoder)(const uint8_t **at, const uint8_t *end);

static bool is_surrogate(uint32_t character) {
    return character >= 0xD800 && character <= 0xDFFF;
}

static uint32_t decode_utf8(const uint8_t **at, const uint8_t *end) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint32_t first = *(*at)++;
    if (first < 0xC0 || first > 0xF7) return first;
    int extra = 1 + (first >= 0xE0) + (first >= 0xF0);
    if (end - *at < extra) return first;
    uint32_t character = first & 0x3FU >> extra;
    for (int i = 0; i < extra; i++) {
        if (((*at)[i] & 0xC0) != 0x80) return first;
        character = character << 6 | ((*at)[i] & 0x3FU);
    }
    if (character < smallest[extra] || character > 0x10FFFF || is_surrogate(character)) return first;
    *at += extra;
    return character;
}

// `high` is the place of a unit's high byte.
static uint32_t decode_utf16(const uint8_t **at, const uint8_t *end, int high) {
    const uint8_t *bytes = *at;
    if (end - bytes < 2) {
        *at = end;
        return REPLACEMENT_CHARACTER;
    }
    *at += 2;
    uint32_t unit = (uint32_t)bytes[high] << 8 | bytes[1 - high];
    if (!is_surrogate(unit)) return unit;
    if (unit >= 0xDC00 || end - bytes < 4 || (bytes[2 + high] & 0xFC) != 0xDC) return REPLACEMENT_CHARACTER;
    *at += 2;
    return 0x10000 + ((unit & 0x3FF) << 10 | (bytes[2 + high] & 3U) << 8 | bytes[3 - high]);
}

static uint32_t decode_utf16_little(const uint8_t **at, const uint8_t *end) {
    return decode_utf16(at, end, 1);
}

static uint32_t decode_utf16_big(const uint8_t **at, const uint8_t *end) {
    return decode_utf16(at, end, 0);
}

static char *encode_utf8(char *out, uint32_t character) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int extra = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(leads[extra] | character >> 6 * extra);
    while (extra--) *out++ = (char)(0x80 | (character >> 6 * extra & 0x3F));
    return out;
}

// Moves `*at` past a byte-order mark.
static Decoder choose_decoder(const uint8_t **at, size_t length) {
    static const struct {
        const char *mark;
        Decoder decode;
    } encodings[] = {{"\xEF\xBB\xBF", decode_utf8}, {"\xFF\xFE", decode_utf16_little}, {"\xFE\xFF", decode_utf16_big}};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        size_t mark_length = strlen(encodings[i].mark);
        if (length < mark_length || memcmp(*at, encodings[i].mark, mark_length) != 0) continue;
        *at += mark_length;
        return encodings[i].decode;
    }
    return decode_utf8;
}

// Writes at most two bytes for each that it reads, and one more. Returns how many.
static size_t transcode(char *text, const uint8_t *at, size_t length) {
    const uint8_t *end = at + length;
    Decoder decode = choose_decoder(&at, length);
    char *out = text;
    uint32_t previous = 0;
    while (at < end) {
        uint32_t character = decode == decode_utf8 && *at < 0x80 ? *at++ : decode(&at, end);
        if (character != '\n' || previous != '\r') out = encode_utf8(out, character == '\r' ? '\n' : character);
        previous = character;
    }
    return (size_t)(out - text);
}

static bool is_plain_ascii(const char *bytes, size_t length) {
    uint64_t seen = 0;
    size_t i = 0;
    for (uint64_t word = 0; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        seen |= word;
    }
    for (; i < length; i++) seen |= (uint8_t)bytes[i];
    return !(seen & 0x8080808080808080U) && !memchr(bytes, '\r', length);
}

Source *source_add(SourceSet *set, const char *path, const char *bytes, size_t length) {
    if (length > SOURCE_MAX_BYTES) length = SOURCE_MAX_BYTES;
    if (!length) bytes = "";
    char *text = NULL;
    if (is_plain_ascii(bytes, length)) {
        text = memcpy(arena_take(set->arena, length + 1), bytes, length);
    } else {
        text = arena_take(set->arena, 2 * length + 2);
        length = transcode(text, (const uint8_t *)bytes, length);
    }
    text[length] = '\0';

    // The end of a file is a place too, so the next file starts after it.
    const Source *last = set->sources.count ? set->sources.items[set->sources.count - 1] : NULL;
    Source *source = ARENA_NEW(set->arena, Source);
    source->path = arena_copy(set->arena, path, strlen(path) + 1);
    source->text = text;
    source->length = (uint32_t)length;
    source->start = last ? last->start + last->length + 1 : 1;
    VEC_PUSH(set->arena, &set->sources, source);
    return source;
}

Source *source_of(const SourceSet *set, Span span) {
    uint32_t low = 0;
    uint32_t high = set->sources.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        Source *source = set->sources.items[middle];
        if (span.start < source->start) {
            high = middle;
        } else if (span.start - source->start > source->length) {
            low = middle + 1;
        } else {
            return source;
        }
    }
    return NULL;
}

// Lists one start more than there are lines, so that each line has an end.
static void find_lines(Arena *arena, Source *source) {
    const char *end = source->text + source->length;
    VEC_PUSH(arena, &source->line_starts, 0);
    for (const char *at = source->text; (at = memchr(at, '\n', (size_t)(end - at))) != NULL;) {
        VEC_PUSH(arena, &source->line_starts, (uint32_t)(++at - source->text));
    }
    VEC_PUSH(arena, &source->line_starts, source->length + 1);
}

uint32_t count_characters(const char *text, uint32_t length) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < length; i++) count += (text[i] & 0xC0) != 0x80;
    return count;
}

static uint32_t find_column(Source *source, uint32_t offset, uint32_t line_start, uint32_t line_end) {
    uint32_t from = source->last_offset;
    uint32_t column = source->last_column;
    if (from <= line_start || from > line_end) {
        from = line_start;
        column = 1;
    }
    source->last_offset = offset;
    source->last_column = offset >= from ? column + count_characters(source->text + from, offset - from)
                                         : column - count_characters(source->text + offset, from - offset);
    return source->last_column;
}

Location source_locate_line(SourceSet *set, Span span) {
    Source *source = source_of(set, span);
    if (!source) return (Location){0};
    if (!source->line_starts.count) find_lines(set->arena, source);

    const uint32_t *starts = source->line_starts.items;
    uint32_t offset = span.start - source->start;
    uint32_t line = 0;
    for (uint32_t after = source->line_starts.count - 1; after - line > 1;) {
        uint32_t middle = line + (after - line) / 2;
        *(starts[middle] <= offset ? &line : &after) = middle;
    }
    return (Location){
        .source = source,
        .line = line + 1,
        .line_text = source->text + starts[line],
        .line_length = starts[line + 1] - starts[line] - 1,
        .line_offset = offset - starts[line],
    };
}

Location source_locate(SourceSet *set, Span span) {
    Location location = source_locate_line(set, span);
    if (!location.source) return location;
    Source *source = source_of(set, span);
    uint32_t line_start = (uint32_t)(location.line_text - source->text);
    location.column =
        find_column(source, line_start + location.line_offset, line_start, line_start + location.line_length);
    return location;
}
