// glslang has no limits of its own: a few lines of macros, structs or constants can take any time, memory or stack.
#ifndef SHADELUA_EXT_GLSLANG_GUARD_H
#define SHADELUA_EXT_GLSLANG_GUARD_H

#include "ext/glslang/front_end.h"

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

// Runs work on a thread with a very large stack, while the caller waits. Once the work has asked `new` for too much, it
// is unwound. Nothing can stop it in a loop that does not allocate, so after too long it is left behind.
class Guard {
  public:
    // `work` must own all that it uses, but for what it reaches through `with_caller`.
    static GlslOverrun run(std::function<void(Guard &)> work);

    // Calls `visit` unless the caller has stopped waiting, and keeps it waiting meanwhile.
    void with_caller(const std::function<void()> &visit);

  private:
    static void *start(void *held);

    std::function<void(Guard &)> work;
    std::mutex mutex;
    std::condition_variable finished;
    bool is_over = false; // it has finished, or been left behind
    GlslOverrun overrun = GLSL_WITHIN_LIMITS;
};

#endif
