// SPIRV-Tools' optimiser, which has no C API in release 2023.1.
#ifndef SHADELUA_EXT_SPIRV_TOOLS_OPTIMIZER_H
#define SHADELUA_EXT_SPIRV_TOOLS_OPTIMIZER_H

#include <spirv-tools/libspirv.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Runs the performance passes on a valid module, keeping every binding and specialisation constant. Sets `*binary` on
// success; on failure, sets `*diagnostic` if the optimiser gave a reason.
bool optimize_module(spv_target_env environment, spv_const_binary module, spv_binary *binary,
                     spv_diagnostic *diagnostic);

#ifdef __cplusplus
}
#endif

#endif
