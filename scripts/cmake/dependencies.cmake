# Finds the system's libraries. Each failure names the Debian package; scripts/setup installs them all.

function(shadelua_require variable what package)
  if(NOT ${variable})
    message(FATAL_ERROR "${what} was not found. Run scripts/setup, or install ${package} (its name on Debian).")
  endif()
endfunction()

function(shadelua_add_headers target folder)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${folder})
endfunction()

# Lua: the interpreter runs the generators, and the static library starts faster than the shared one.
find_program(LUA_EXECUTABLE NAMES lua5.4 lua54 lua-5.4 lua)
shadelua_require(LUA_EXECUTABLE "The Lua 5.4 interpreter" lua5.4)
execute_process(COMMAND ${LUA_EXECUTABLE} -E -e "io.write(_VERSION)" OUTPUT_VARIABLE lua_version)
string(COMPARE EQUAL "${lua_version}" "Lua 5.4" lua_is_5_4)
shadelua_require(lua_is_5_4 "Lua 5.4 (${LUA_EXECUTABLE} is ${lua_version})" lua5.4)
find_path(LUA_INCLUDE_DIR lauxlib.h PATH_SUFFIXES lua5.4 lua54 lua-5.4)
find_library(LUA_LIBRARY NAMES liblua5.4.a lua5.4 lua54 lua-5.4 lua)
shadelua_require(LUA_INCLUDE_DIR "lauxlib.h" liblua5.4-dev)
shadelua_require(LUA_LIBRARY "The Lua 5.4 library" liblua5.4-dev)
shadelua_add_headers(shadelua_lua_headers ${LUA_INCLUDE_DIR})

# Sets `variable` to the file of an installed Lua module. Paths relative to the working folder do not count.
function(shadelua_find_lua_module variable name package)
  if(NOT ${variable})
    set(absolute_paths "(';' .. package.path):gsub(';[^/;][^;]*', '')")
    execute_process(COMMAND ${LUA_EXECUTABLE} -e "io.write(package.searchpath('${name}', (${absolute_paths})) or '')"
                    OUTPUT_VARIABLE found)
    shadelua_require(found "The Lua module ${name}" ${package})
    set(${variable} ${found} CACHE FILEPATH "The source of the Lua module ${name}" FORCE)
  endif()
endfunction()
shadelua_find_lua_module(LUA_ARGPARSE argparse lua-argparse)
shadelua_find_lua_module(LUA_DKJSON dkjson lua-dkjson)

find_package(Threads REQUIRED)

# xxHash's header holds all of its code.
find_path(XXHASH_INCLUDE_DIR xxhash.h)
shadelua_require(XXHASH_INCLUDE_DIR "xxhash.h" libxxhash-dev)
shadelua_add_headers(shadelua_xxhash_headers ${XXHASH_INCLUDE_DIR})

find_package(SPIRV-Headers CONFIG QUIET)
shadelua_require(SPIRV-Headers_FOUND "SPIRV-Headers" spirv-headers)
get_target_property(spirv_headers_folders SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_path(SPIRV_GRAMMAR_DIR spirv.core.grammar.json HINTS ${spirv_headers_folders} PATH_SUFFIXES spirv/unified1)
shadelua_require(SPIRV_GRAMMAR_DIR "spirv.core.grammar.json" spirv-headers)

find_package(SPIRV-Tools-opt CONFIG QUIET)
shadelua_require(SPIRV-Tools-opt_FOUND "SPIRV-Tools" spirv-tools)
add_library(shadelua_spirv_tools_libraries INTERFACE)
target_link_libraries(shadelua_spirv_tools_libraries INTERFACE SPIRV-Tools-opt)
# Loading the shared C++ runtime takes longer than validating a shader. A shared SPIRV-Tools brings it in anyway.
get_target_property(spirv_tools_type SPIRV-Tools-opt TYPE)
set(cxx_runtime_is_private OFF)
if(spirv_tools_type STREQUAL "STATIC_LIBRARY" AND NOT sanitizers)
  set(cxx_runtime_is_private ON)
  target_link_options(shadelua_spirv_tools_libraries INTERFACE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
