// A root file and the files that it imports, read and parsed once for all targets.
#ifndef SHADELUA_CHECK_WORKSPACE_H
#define SHADELUA_CHECK_WORKSPACE_H

#include "base/diagnostic.h"
#include "base/map.h"
#include "syntax/tree.h"

// How the core sees files. Results live in `arena`.
typedef struct FileSystem {
    void *context;
    // One spelling for every path to a file or folder that exists, with `/` between its parts; else NULL.
    const char *(*identify)(void *context, Arena *arena, const char *path);
    // NULL with a reason ("permission denied") if it cannot be read or is over SOURCE_MAX_BYTES. A pipe or a
    // device may never answer, so only a path that the user gave `may_be_stream`.
    const char *(*read)(void *context, Arena *arena, const char *path, bool may_be_stream, size_t *length,
                        const char **reason);
} FileSystem;

typedef struct SourceFile {
    const char *identity; // NULL if it is not on disk
    const Name *module;
    const SyntaxTree *tree;
    Diagnostics syntax_errors;
} SourceFile;

typedef struct Workspace {
    Arena *arena;
    NameTable names;
    SourceSet sources;
    FileSystem files;
    bool sees_stand_ins; // `std.stand_ins` is the compiler's own
    Vec(const char *) includes;
    const char *root_folder;               // "" or ending in `/`; NULL if the root is not a file
    Vec(SourceFile *) loaded;              // the root first
    Map by_identity, by_module, by_import; // each keyed by the id of a Name
} Workspace;

Workspace *workspace_new(Arena *arena, FileSystem files);
void workspace_add_include(Workspace *workspace, const char *folder);

// Parses the root, after the include folders are added. `path` is shown in messages, and if `is_file` it also says
// where imports are looked for first. A NULL `module` is worked out from the path.
const SourceFile *workspace_parse_root(Workspace *workspace, const char *path, bool is_file, const char *module,
                                       const char *bytes, size_t length);

// The file that `use` names. NULL after reporting at `span` why there is none.
const SourceFile *workspace_import(Workspace *workspace, const Word *path, Span span, Diagnostics *diagnostics);

#endif
