#include "check/workspace.h"

#include "std/std.h"
#include "syntax/parser.h"

#define EXTENSION ".shade"

Workspace *workspace_new(Arena *arena, FileSystem files) {
    Workspace *workspace = ARENA_NEW(arena, Workspace);
    *workspace = (Workspace){.arena = arena, .names = {.arena = arena}, .sources = {.arena = arena}, .files = files};
    return workspace;
}

void workspace_add_include(Workspace *workspace, const char *folder) {
    size_t length = strlen(folder);
    const char *prefix =
        arena_format(workspace->arena, "%s%s", folder, !length || folder[length - 1] == '/' ? "" : "/");
    VEC_PUSH(workspace->arena, &workspace->includes, prefix);
}

static const char *identify(const Workspace *workspace, const char *path) {
    return workspace->files.identify(workspace->files.context, workspace->arena, path[0] ? path : ".");
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const Name *dotted_name(Workspace *workspace, const char *relative_path) {
    const char *base = base_name(relative_path);
    const char *dot = strrchr(base, '.');
    size_t length = dot && dot != base ? (size_t)(dot - relative_path) : strlen(relative_path);
    char *text = arena_copy(workspace->arena, relative_path, length);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '/') text[i] = '.';
    }
    return name_intern(&workspace->names, text, length);
}

// The dotted path from the first include folder that holds the file, else its stem.
static const Name *module_name(Workspace *workspace, const char *path, const char *identity) {
    VEC_EACH (const char *, include, &workspace->includes) {
        const char *folder = identity ? identify(workspace, *include) : NULL;
        if (!folder) continue;
        size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
        if (strncmp(identity, folder, length) == 0 && identity[length] == '/') {
            return dotted_name(workspace, identity + length + 1);
        }
    }
    return dotted_name(workspace, base_name(path));
}

static SourceFile *add_file(Workspace *workspace, const Source *source, const char *identity, const Name *module) {
    Arena *arena = workspace->arena;
    SourceFile *file = ARENA_NEW(arena, SourceFile);
    *file = (SourceFile){.identity = identity, .module = module, .syntax_errors = {.arena = arena}};
    file->tree = parse_source(arena, &workspace->names, source, &file->syntax_errors);
    VEC_PUSH(arena, &workspace->loaded, file);
    if (identity) map_put(arena, &workspace->by_identity, name_of(&workspace->names, identity)->id, file);
    map_put(arena, &workspace->by_module, module->id, file);
    return file;
}

const SourceFile *workspace_parse_root(Workspace *workspace, const char *path, bool is_file, const char *module,
                                       const char *bytes, size_t length) {
    const char *identity = is_file ? identify(workspace, path) : NULL;
    if (is_file) workspace->root_folder = arena_format(workspace->arena, "%.*s", (int)(base_name(path) - path), path);
    const Name *name = module ? name_of(&workspace->names, module) : module_name(workspace, path, identity);
    return add_file(workspace, source_add(&workspace->sources, path, bytes, length), identity, name);
}

static const char *join_words(Arena *arena, const Word *path, const char *separator) {
    Text text = {.arena = arena};
    LIST_EACH (const Word, word, path) {
        if (word != path) text_add(&text, separator);
        text_add(&text, word->name->text);
    }
    return text_string(&text);
}

typedef struct Import {
    Workspace *workspace;
    Diagnostics *diagnostics;
    const Name *dotted;
    const char *relative_path;
    Span span;
} Import;

static bool is_visible(const Workspace *workspace, const StdModule *module) {
    return workspace->sees_stand_ins || strcmp(module->name, "std.stand_ins") != 0;
}

static const SourceFile *import_std(const Import *import) {
    Workspace *workspace = import->workspace;
    Nearest nearest = {.wanted = import->dotted->text};
    Text all = {.arena = import->diagnostics->arena};
    for (size_t i = 0; i < std_module_count; i++) {
        const StdModule *module = &std_modules[i];
        if (!name_is(import->dotted, module->name) || !is_visible(workspace, module)) continue;
        Source *source = source_add(&workspace->sources, import->relative_path, module->text, module->length);
        source->is_std = true;
        return add_file(workspace, source, NULL, import->dotted);
    }
    for (size_t i = 0; i < std_module_count; i++) {
        if (!is_visible(workspace, &std_modules[i])) continue;
        nearest_offer(&nearest, std_modules[i].name);
        text_format(&all, "%s`%s`", all.bytes.count ? ", " : "", std_modules[i].name);
    }
    Diagnostic *error =
        report_error(import->diagnostics, import->span, "there is no module `%s`", import->dotted->text);
    if (!diagnostic_suggest(error, &nearest)) diagnostic_hint(error, "the built-in modules are %s", text_string(&all));
    return NULL;
}

static const SourceFile *load_file(const Import *import, const char *path, const char *identity) {
    Workspace *workspace = import->workspace;
    const SourceFile *known = map_get(&workspace->by_identity, name_of(&workspace->names, identity)->id);
    if (known) return known;
    size_t length = 0;
    const char *reason = "";
    const char *bytes =
        workspace->files.read(workspace->files.context, workspace->arena, path, false, &length, &reason);
    if (!bytes) {
        report_error(import->diagnostics, import->span, "cannot read module `%s` from %s: %s", import->dotted->text,
                     path, reason);
        return NULL;
    }
    // Files with one stem must not share a name, since it qualifies their types.
    const Name *name = module_name(workspace, path, identity);
    if (map_get(&workspace->by_module, name->id)) name = import->dotted;
    while (map_get(&workspace->by_module, name->id)) {
        name = name_of(&workspace->names, arena_format(workspace->arena, "%s_", name->text));
    }
    return add_file(workspace, source_add(&workspace->sources, path, bytes, length), identity, name);
}

static const SourceFile *import_file(const Import *import) {
    Workspace *workspace = import->workspace;
    Text tried = {.arena = import->diagnostics->arena};
    for (uint32_t i = 0; i <= workspace->includes.count; i++) {
        const char *folder = i == 0 ? workspace->root_folder : workspace->includes.items[i - 1];
        if (!folder) continue;
        const char *path = arena_format(workspace->arena, "%s%s", folder, import->relative_path);
        const char *identity = identify(workspace, path);
        if (identity) return load_file(import, path, identity);
        text_format(&tried, "%s%s", tried.bytes.count ? " or " : "there is no ", path);
    }
    diagnostic_hint(report_error(import->diagnostics, import->span, "cannot find module `%s`", import->dotted->text),
                    "%s; name the folder that holds %s with `-I` (`include` in Lua)",
                    tried.bytes.count ? text_string(&tried) : "there is no folder to look in", import->relative_path);
    return NULL;
}

const SourceFile *workspace_import(Workspace *workspace, const Word *path, Span span, Diagnostics *diagnostics) {
    const Name *dotted = name_of(&workspace->names, join_words(diagnostics->arena, path, "."));
    const SourceFile *file = map_get(&workspace->by_import, dotted->id);
    if (file) return file;
    const char *relative = arena_format(workspace->arena, "%s" EXTENSION, join_words(diagnostics->arena, path, "/"));
    Import import = {workspace, diagnostics, dotted, relative, span};
    file = name_is(path->name, "std") ? import_std(&import) : import_file(&import);
    if (file) map_put(workspace->arena, &workspace->by_import, dotted->id, file);
    return file;
}
