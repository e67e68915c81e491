# The target `bench_peers`: the Lua modules around the compilers that scripts/bench measures against.

add_custom_target(bench_peers)

function(shadelua_add_peer name)
  add_library(bench_${name} MODULE EXCLUDE_FROM_ALL scripts/benchmark/${name}.c)
  set_target_properties(bench_${name} PROPERTIES PREFIX "")
  target_link_libraries(bench_${name} PRIVATE shadelua_flags shadelua_lua_headers ${ARGN})
  target_link_options(bench_${name} PRIVATE LINKER:-z,nodelete)
  add_dependencies(bench_peers bench_${name})
endfunction()

find_package(glslang CONFIG REQUIRED)
shadelua_add_peer(peer glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt)

set(tools_folders $ENV{SHADELUA_TOOLS} ${PROJECT_SOURCE_DIR}/.tools)
find_path(WGPU_INCLUDE_DIR wgpu.h HINTS ${tools_folders} PATH_SUFFIXES include)
find_library(WGPU_LIBRARY wgpu_native HINTS ${tools_folders} PATH_SUFFIXES lib)
if(WGPU_INCLUDE_DIR AND WGPU_LIBRARY)
  shadelua_add_headers(shadelua_wgpu_headers ${WGPU_INCLUDE_DIR})
  shadelua_add_peer(naga shadelua_wgpu_headers ${WGPU_LIBRARY})
endif()
