// Places and diagnostics as tables.
#include "bind/tables.h"

// Each place has its own copy of the line.
enum { LONGEST_QUOTED_LINE = 32 << 10 };

static void set_exact_place(lua_State *L, SourceSet *sources, Span span) {
    Location at = source_locate(sources, span);
    if (!at.source || at.source->is_placeless) return;
    uint32_t rest = at.line_offset < at.line_length ? at.line_length - at.line_offset : 0;
    lua_Integer length = count_characters(at.line_text + at.line_offset, span.length < rest ? span.length : rest);
    set_string(L, "file", at.source->path);
    set_integer(L, "line", at.line);
    set_integer(L, "column", at.column);
    set_integer(L, "length", length ? length : 1);
    if (at.line_length > LONGEST_QUOTED_LINE) return;
    lua_pushlstring(L, at.line_text, at.line_length);
    lua_setfield(L, -2, "source");
}

// The call that generated the text in which a span lies; nowhere if the span is in a file.
static Span origin_of(const SourceSet *sources, Span span) {
    const Source *source = source_of(sources, span);
    return source ? source->origin : (Span){0};
}

static Span place_in_file(const SourceSet *sources, Span span) {
    while (origin_of(sources, span).start) span = origin_of(sources, span);
    return span;
}

void set_place(lua_State *L, SourceSet *sources, Span span) {
    set_exact_place(L, sources, place_in_file(sources, span));
}

static void append_note(lua_State *L, SourceSet *sources, Span span, const char *message) {
    lua_createtable(L, 0, 6);
    set_string(L, "message", message);
    set_exact_place(L, sources, span);
    append(L);
}

// A place in generated text is given as the call in a file, and then the text itself is shown.
static void append_generated_text(lua_State *L, SourceSet *sources, Span span) {
    enum { MOST_LEVELS = 4 };
    for (int level = 0; level < MOST_LEVELS && origin_of(sources, span).start; level++) {
        append_note(L, sources, span,
                    level ? "which came from this generated call" : "in the text that the hook generated");
        span = origin_of(sources, span);
    }
}

static void push_diagnostic(lua_State *L, SourceSet *sources, const Diagnostic *diagnostic) {
    lua_createtable(L, 0, 8);
    set_string(L, "severity", diagnostic->severity == SEVERITY_ERROR ? "error" : "warning");
    set_string(L, "message", diagnostic->message);
    set_string(L, "hint", diagnostic->hint);
    set_string(L, "feature", diagnostic->feature);
    set_string(L, "form", diagnostic->form);
    set_place(L, sources, diagnostic->span);
    lua_newtable(L);
    append_generated_text(L, sources, diagnostic->span);
    VEC_EACH (const DiagnosticNote, note, &diagnostic->notes) {
        Span in_file = place_in_file(sources, note->span);
        bool is_call_shown = in_file.start == place_in_file(sources, diagnostic->span).start;
        append_note(L, sources, is_call_shown ? note->span : in_file, note->message);
        if (!is_call_shown) append_generated_text(L, sources, note->span);
    }
    lua_setfield(L, -2, "notes");
}

void push_diagnostics(lua_State *L, SourceSet *sources, const Diagnostics *diagnostics) {
    lua_newtable(L);
    VEC_EACH (Diagnostic *const, diagnostic, &diagnostics->list) {
        push_diagnostic(L, sources, *diagnostic);
        append(L);
    }
    if (diagnostics->overflowed) set_boolean(L, "truncated", true);
}

int push_failure(lua_State *L, SourceSet *sources, const Diagnostics *diagnostics) {
    lua_pushnil(L);
    push_diagnostics(L, sources, diagnostics);
    return 2;
}
