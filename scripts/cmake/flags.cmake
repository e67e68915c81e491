# The build type, and the flags that all of our targets take from `shadelua_flags`.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND shadelua_is_top_level)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2) # the outer project's build type is its own to choose
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(shadelua_flags INTERFACE)
target_include_directories(shadelua_flags INTERFACE ${PROJECT_SOURCE_DIR}/core ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(shadelua_flags INTERFACE _XOPEN_SOURCE=700)
# The evaluator must round after every operation, so the compiler may not fuse a multiply with an add.
target_compile_options(shadelua_flags INTERFACE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
# Nearly every loop is over a few operands or lanes, where setting up vector code or a call of memcpy costs more.
target_compile_options(shadelua_flags INTERFACE -fno-tree-vectorize)

if(SHADELUA_WERROR)
  target_compile_options(shadelua_flags INTERFACE -Werror)
endif()

if(SHADELUA_FUZZ)
  set(SHADELUA_SANITIZE ON)
  # Tracing comparisons is slow, and the dictionaries and mutators already know the words that it would find.
  target_compile_options(shadelua_flags INTERFACE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()

if(SHADELUA_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
elseif(SHADELUA_SANITIZE_THREADS)
  set(sanitizers -fsanitize=thread)
else()
  set(sanitizers "")
endif()
if(sanitizers)
  target_compile_options(shadelua_flags INTERFACE ${sanitizers} -O1 -g -fno-omit-frame-pointer -UNDEBUG)
  target_link_options(shadelua_flags INTERFACE ${sanitizers})
endif()
