// glslang, whose C API has no working includes in release 12. Only its public C++ headers are used.
#ifndef SHADELUA_EXT_GLSLANG_FRONT_END_H
#define SHADELUA_EXT_GLSLANG_FRONT_END_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Not NUL-terminated.
typedef struct GlslText {
    const char *bytes;
    size_t length;
} GlslText;

// Sets the name and text of an included file, which need last only until the next call. False if there is none.
typedef bool GlslInclude(void *context, const char *wanted, const char *includer, bool is_local, GlslText *name,
                         GlslText *text);

typedef struct GlslUnit {
    int stage; // an index into glsl_stage_names
    const char *name, *preamble;
    GlslText text;
} GlslUnit;

enum { GLSL_STAGE_COUNT = 14 };
extern const char *const glsl_stage_names[GLSL_STAGE_COUNT + 1];

// Several units are linked, each of its own stage.
typedef struct GlslRequest {
    GlslUnit units[GLSL_STAGE_COUNT];
    int unit_count;
    int spirv_minor;
    bool only_preprocesses;
    // If there is one, numbers may be left out, and loose uniforms are gathered into a block of this name.
    const char *loose_block;
    uint32_t loose_binding;
    GlslInclude *include; // or NULL
    void *context;
} GlslRequest;

enum { GLSL_MOST_SECONDS = 6, GLSL_MOST_MEGABYTES = 768 };
typedef enum GlslOverrun { GLSL_WITHIN_LIMITS, GLSL_OUT_OF_MEMORY, GLSL_OUT_OF_TIME } GlslOverrun;

typedef struct GlslResult GlslResult;

// NULL with an overrun. Any number of threads may be in it at once. `include` is called on another thread, while this
// one waits.
GlslResult *glsl_run(const GlslRequest *request, GlslOverrun *overrun);
bool glsl_has_succeeded(const GlslResult *result);
GlslText glsl_log(const GlslResult *result);
// After success: a unit's SPIR-V, or its preprocessed text.
GlslText glsl_output(const GlslResult *result, int unit);
void glsl_free(GlslResult *result);

#ifdef __cplusplus
}
#endif

#endif
