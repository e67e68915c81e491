cmake_minimum_required(VERSION 3.20)
project(shadelua VERSION 0.1.0 DESCRIPTION "A Lua-scriptable shader toolchain" LANGUAGES C CXX)

option(SHADELUA_WERROR "Treat compiler warnings as errors" OFF)
option(SHADELUA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SHADELUA_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(SHADELUA_FUZZ "Add the target fuzzer, which needs clang; implies SHADELUA_SANITIZE" OFF)
option(SHADELUA_BENCHMARK "Add the target bench_peers, which needs glslang" OFF)
string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" shadelua_is_top_level)
option(SHADELUA_INSTALL "Add the rules for installing and packaging" ${shadelua_is_top_level})

include(scripts/cmake/flags.cmake)
include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/generated.cmake)

# The compiler and its Lua bindings.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} core/*.c)
list(FILTER core_sources EXCLUDE REGEX "^core/(host|ext)/")
add_library(shadelua_core STATIC ${core_sources} ${generated_core_sources})
target_link_libraries(shadelua_core PUBLIC shadelua_flags shadelua_lua_headers SPIRV-Headers::SPIRV-Headers m
                                          shadelua_xxhash_headers Threads::Threads)

# Our Lua modules, and what makes `require` find them.
file(GLOB host_sources CONFIGURE_DEPENDS core/host/*.c)
list(FILTER host_sources EXCLUDE REGEX "/(main|library)\\.c$")
add_library(shadelua_host STATIC ${host_sources} ${generated_host_sources})
target_compile_definitions(shadelua_host PRIVATE SHADELUA_VERSION="${PROJECT_VERSION}")
target_link_libraries(shadelua_host PUBLIC shadelua_core)
set_target_properties(shadelua_core shadelua_host PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The command. It exports Lua's symbols to the loadable modules, so all of Lua is linked in.
add_executable(shadelua core/host/main.c)
set_target_properties(shadelua PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
target_link_libraries(shadelua PRIVATE shadelua_host -Wl,--whole-archive ${LUA_LIBRARY} -Wl,--no-whole-archive m
                                       ${CMAKE_DL_LIBS})

# The same API for a stock Lua 5.4, as shadelua.so beside the command.
add_library(shadelua_library MODULE core/host/library.c)
set_target_properties(shadelua_library PROPERTIES PREFIX "" OUTPUT_NAME shadelua
                                                  LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
target_link_libraries(shadelua_library PRIVATE shadelua_host)

# Builds core/ext/<name>/ and the `SHARES` folders as ext/<name>.so beside the command, for
# `require "shadelua.ext.<name>"`. It is never unloaded, because a driver's threads may outlive the Lua state.
function(shadelua_add_extension name)
  cmake_parse_arguments(PARSE_ARGV 1 extension "" "" "SHARES;LINKS")
  set(patterns ${name} ${extension_SHARES})
  list(TRANSFORM patterns REPLACE "(.+)" "core/ext/\\1/*.c")
  file(GLOB sources CONFIGURE_DEPENDS ${patterns} core/ext/${name}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_library(shadelua_${name} MODULE ${sources})
  set_target_properties(shadelua_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                                                    LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/ext>)
  target_link_libraries(shadelua_${name} PRIVATE shadelua_flags shadelua_lua_headers ${extension_LINKS})
  target_link_options(shadelua_${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
  add_dependencies(shadelua shadelua_${name})
  set(extensions ${extensions} shadelua_${name} PARENT_SCOPE)
endfunction()

set(extensions "")
shadelua_add_extension(spirv_tools LINKS shadelua_spirv_tools_libraries SPIRV-Headers::SPIRV-Headers)
if(cxx_runtime_is_private)
  # pool.cpp replaces `new` and `delete`, which no other library may see.
  set(exports ${PROJECT_BINARY_DIR}/generated/exports.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: luaopen_*; local: *; };")
  target_compile_definitions(shadelua_spirv_tools PRIVATE SHADELUA_PRIVATE_CXX_RUNTIME)
  target_link_options(shadelua_spirv_tools PRIVATE "-Wl,--version-script=${exports}")
endif()

find_package(Threads REQUIRED)
find_package(glslang CONFIG QUIET)
if(glslang_FOUND)
  shadelua_add_extension(glslang LINKS glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
                                       shadelua_spirv_tools_libraries Threads::Threads)
  # guard.cpp counts what `new` and `new[]` are asked for.
  target_link_options(shadelua_glslang PRIVATE LINKER:--wrap=_Znwm,--wrap=_Znam)
  # glslang is built without type information, which the sanitisers would otherwise ask for.
  target_compile_options(shadelua_glslang PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
else()
  message(STATUS "glslang was not found (glslang-dev and glslang-tools on Debian): GLSL cannot be an input")
endif()

find_package(Vulkan QUIET)
if(Vulkan_FOUND)
  shadelua_add_extension(vulkan SHARES gpu LINKS Vulkan::Vulkan)
else()
  message(STATUS "Vulkan was not found (libvulkan-dev on Debian): shadelua.gpu will have no vulkan device")
endif()

find_package(OpenGL QUIET COMPONENTS EGL)
find_path(GL_INCLUDE_DIR GL/glcorearb.h)
if(OpenGL_EGL_FOUND AND GL_INCLUDE_DIR)
  shadelua_add_headers(shadelua_opengl_headers "${OPENGL_EGL_INCLUDE_DIRS};${GL_INCLUDE_DIR}")
  shadelua_add_extension(opengl SHARES gpu LINKS shadelua_opengl_headers ${OPENGL_egl_LIBRARY} m)
else()
  message(STATUS "EGL was not found (libegl-dev and libgl-dev on Debian): shadelua.gpu will have no opengl device")
endif()

find_path(LIBEDIT_INCLUDE_DIR histedit.h)
find_library(LIBEDIT_LIBRARY edit)
if(LIBEDIT_INCLUDE_DIR AND LIBEDIT_LIBRARY)
  shadelua_add_headers(shadelua_libedit_headers ${LIBEDIT_INCLUDE_DIR})
  shadelua_add_extension(editor LINKS shadelua_libedit_headers ${LIBEDIT_LIBRARY})
else()
  message(STATUS "libedit was not found (libedit-dev on Debian): the REPL will have no line editing")
endif()

find_package(PNG QUIET)
if(PNG_FOUND)
  shadelua_add_extension(png SHARES gpu LINKS PNG::PNG)
else()
  message(STATUS "libpng was not found (libpng-dev on Debian): shadelua.gpu will not read or write PNG files")
endif()

if(SHADELUA_BENCHMARK)
  include(scripts/cmake/benchmark.cmake)
endif()

# What scripts/fuzz runs.
if(SHADELUA_FUZZ)
  add_executable(fuzzer tests/fuzz/fuzzer.c)
  set_target_properties(fuzzer PROPERTIES ENABLE_EXPORTS ON LINKER_LANGUAGE CXX)
  target_compile_definitions(fuzzer PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzzer PRIVATE shadelua_host -Wl,--whole-archive ${LUA_LIBRARY} -Wl,--no-whole-archive m
                                       ${CMAKE_DL_LIBS} -fsanitize=fuzzer)
  add_dependencies(fuzzer shadelua_spirv_tools)
endif()

# What a project that holds this one gets, as it would from find_package.
add_executable(shadelua::shadelua ALIAS shadelua)
include(scripts/cmake/add_shaders.cmake)

if(SHADELUA_INSTALL)
  include(scripts/cmake/install.cmake)
endif()
