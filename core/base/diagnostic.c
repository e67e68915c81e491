#include "base/diagnostic.h"

// Unrolled loops and generic copies check one line many times.
static bool is_repeat(const Diagnostics *diagnostics, Span span, const char *message) {
    VEC_EACH (Diagnostic *, earlier, &diagnostics->list) {
        if ((*earlier)->span.start == span.start && strcmp((*earlier)->message, message) == 0) return true;
    }
    return false;
}

Diagnostic *report_message(Diagnostics *diagnostics, Severity severity, Span span, const char *message) {
    Diagnostic *diagnostic = ARENA_NEW(diagnostics->arena, Diagnostic);
    *diagnostic = (Diagnostic){.arena = diagnostics->arena, .severity = severity, .span = span, .message = message};
    if (severity == SEVERITY_ERROR) diagnostics->error_count++;
    if (is_repeat(diagnostics, span, message)) return diagnostic;
    if (diagnostics->kept[severity] == DIAGNOSTICS_MAX) {
        diagnostics->overflowed = true;
        return diagnostic;
    }
    diagnostics->kept[severity]++;
    VEC_PUSH(diagnostics->arena, &diagnostics->list, diagnostic);
    return diagnostic;
}

Diagnostic *report_error(Diagnostics *diagnostics, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(diagnostics->arena, format, arguments);
    va_end(arguments);
    return report_message(diagnostics, SEVERITY_ERROR, span, message);
}

Diagnostic *report_warning(Diagnostics *diagnostics, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(diagnostics->arena, format, arguments);
    va_end(arguments);
    return report_message(diagnostics, SEVERITY_WARNING, span, message);
}

void diagnostics_sort(Diagnostics *diagnostics) {
    Diagnostic **list = diagnostics->list.items;
    for (uint32_t i = 1; i < diagnostics->list.count; i++) {
        Diagnostic *moved = list[i];
        uint32_t at = i;
        for (; at && list[at - 1]->span.start > moved->span.start; at--) list[at] = list[at - 1];
        list[at] = moved;
    }
}

void diagnostic_note(Diagnostic *diagnostic, Span span, const char *format, ...) {
    if (diagnostic->notes.count == DIAGNOSTIC_MAX_NOTES) return;
    va_list arguments;
    va_start(arguments, format);
    DiagnosticNote note = {span, arena_vformat(diagnostic->arena, format, arguments)};
    va_end(arguments);
    VEC_PUSH(diagnostic->arena, &diagnostic->notes, note);
}

void diagnostic_hint(Diagnostic *diagnostic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic->hint = arena_vformat(diagnostic->arena, format, arguments);
    va_end(arguments);
}

bool diagnostic_suggest(Diagnostic *diagnostic, const Nearest *nearest) {
    if (nearest->best) diagnostic_hint(diagnostic, "did you mean `%s`?", nearest->best);
    return nearest->best != NULL;
}
