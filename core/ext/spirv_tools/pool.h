// SPIRV-Tools makes and frees several small objects for each instruction, which takes malloc a third of its time.
// Between these two calls, the thread takes them from a pool. An object may outlive the pool.
#ifndef SHADELUA_EXT_SPIRV_TOOLS_POOL_H
#define SHADELUA_EXT_SPIRV_TOOLS_POOL_H

#ifdef __cplusplus
extern "C" {
#endif

void pool_open(void);
void pool_close(void);

#ifdef __cplusplus
}
#endif

#endif
