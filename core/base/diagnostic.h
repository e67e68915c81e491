// Errors and warnings as data. The Lua side renders them.
#ifndef SHADELUA_BASE_DIAGNOSTIC_H
#define SHADELUA_BASE_DIAGNOSTIC_H

#include "base/source.h"
#include "base/text.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

// A related place.
typedef struct DiagnosticNote {
    Span span;
    const char *message;
} DiagnosticNote;

// Messages start in lower case, have no full stop, and put code in `backquotes`.
typedef struct Diagnostic {
    Arena *arena;
    Severity severity;
    Span span;
    const char *message;
    const char *hint; // what to write instead, or NULL
    Vec(DiagnosticNote) notes;
    const char *feature; // for an "unsupported" error: what the target lacks
    const char *form;    // and the IR text of what needs it
} Diagnostic;

enum { DIAGNOSTICS_MAX = 100, DIAGNOSTIC_MAX_NOTES = 20 };

// Starts as `(Diagnostics){.arena = arena}`.
typedef struct Diagnostics {
    Arena *arena;
    Vec(Diagnostic *) list; // at most DIAGNOSTICS_MAX of each severity, with no repeats
    uint32_t error_count;   // every report, kept or not
    uint32_t kept[2];       // by severity
    bool overflowed;        // some were dropped for want of room
} Diagnostics;

// These always return a diagnostic to add to, even when it is not kept.
RARE Diagnostic *report_error(Diagnostics *diagnostics, Span span, const char *format, ...) PRINTF_LIKE(3);
RARE Diagnostic *report_warning(Diagnostics *diagnostics, Span span, const char *format, ...) PRINTF_LIKE(3);
RARE Diagnostic *report_message(Diagnostics *diagnostics, Severity severity, Span span, const char *message);

// Whether it is still worth searching a list as long as the source for a hint. Repeats count, as each costs a search.
static inline bool diagnostics_want_hints(const Diagnostics *diagnostics) {
    return diagnostics->error_count <= 3 * DIAGNOSTICS_MAX;
}

// By place: file by file, from the top.
void diagnostics_sort(Diagnostics *diagnostics);

RARE void diagnostic_note(Diagnostic *diagnostic, Span span, const char *format, ...) PRINTF_LIKE(3);
RARE void diagnostic_hint(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2);
// Hints "did you mean" and returns true if a candidate was near enough.
bool diagnostic_suggest(Diagnostic *diagnostic, const Nearest *nearest);

#endif
