// Source files, and places in them.
#ifndef SHADELUA_BASE_SOURCE_H
#define SHADELUA_BASE_SOURCE_H

#include "base/vec.h"

// `start` counts through all the sources of a set, so it also says which file. A zeroed span is nowhere.
typedef struct Span {
    uint32_t start, length;
} Span;

typedef struct Source {
    const char *path; // as shown to the user
    const char *text; // valid UTF-8 with LF line ends and no byte-order mark; NUL-terminated
    uint32_t length;
    uint32_t start; // the Span.start of text[0]
    bool is_std;
    bool is_placeless;         // messages about it name no place
    Span origin;               // of text that a hook generated: the call
    Vec(uint32_t) line_starts; // filled on first use
    // The place that was last located. Counting on from there keeps a file of one long line from taking quadratic time.
    uint32_t last_offset, last_column;
} Source;

// Starts as `(SourceSet){.arena = arena}`.
typedef struct SourceSet {
    Arena *arena;
    Vec(Source *) sources;
} SourceSet;

typedef struct Location {
    const Source *source;  // NULL for a span that is nowhere
    uint32_t line, column; // from 1; a column counts characters
    const char *line_text; // not NUL-terminated
    uint32_t line_length;  // bytes, without the line end
    uint32_t line_offset;  // bytes from the start of the line
} Location;

enum { SOURCE_MAX_BYTES = 64 << 20 };

// Copies and decodes at most SOURCE_MAX_BYTES bytes: UTF-8, or UTF-16 with a mark, with any line ends. A byte that is
// not UTF-8 is read as Latin-1.
Source *source_add(SourceSet *set, const char *path, const char *bytes, size_t length);
// NULL for a span that is nowhere.
Source *source_of(const SourceSet *set, Span span);
Location source_locate(SourceSet *set, Span span);
// The same with no column, whose count may take as long as the line is.
Location source_locate_line(SourceSet *set, Span span);

// Of UTF-8.
uint32_t count_characters(const char *text, uint32_t length);

// From the start of `first` to the end of `last`.
static inline Span span_join(Span first, Span last) {
    return (Span){first.start, last.start + last.length - first.start};
}

#endif
