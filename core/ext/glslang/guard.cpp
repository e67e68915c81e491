#include "ext/glslang/guard.h"

#include <chrono>
#include <ctime>
#include <exception>
#include <pthread.h>

namespace {

// Only address space, until it is used. The deepest tree that fits in GLSL_MOST_MEGABYTES needs less.
constexpr size_t STACK_BYTES = size_t{512} << 20, LEAST_STACK_BYTES = size_t{8} << 20;
// Added to each request, so that a great many small ones count for their time.
constexpr size_t BYTES_PER_REQUEST = 32;

// Freeing gives nothing back, so this limits the work as well as the memory.
thread_local size_t bytes_left = SIZE_MAX;

void charge(size_t size) {
    if (bytes_left >= BYTES_PER_REQUEST && size <= bytes_left - BYTES_PER_REQUEST) {
        bytes_left -= size + BYTES_PER_REQUEST;
    } else if (!std::uncaught_exceptions()) {
        throw std::bad_alloc();
    }
}

// With less stack if there is no room for that much.
bool start_thread(pthread_t &thread, void *(*start)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    bool is_started = false;
    for (size_t size = STACK_BYTES; !is_started && size >= LEAST_STACK_BYTES; size /= 2) {
        is_started = pthread_attr_setstacksize(&attributes, size) == 0 &&
                     pthread_create(&thread, &attributes, start, argument) == 0;
    }
    pthread_attr_destroy(&attributes);
    return is_started;
}

bool is_overdue(pthread_t thread) {
    clockid_t clock{};
    timespec used{};
    return pthread_getcpuclockid(thread, &clock) == 0 && clock_gettime(clock, &used) == 0 &&
           used.tv_sec >= GLSL_MOST_SECONDS;
}

} // namespace

// The linker sends here this module's calls of `new` and `new[]`, glslang's among them if it is a static library.
// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, readability-identifier-naming)
extern "C" {
void *__real__Znwm(size_t size);
void *__real__Znam(size_t size);

void *__wrap__Znwm(size_t size) {
    charge(size);
    return __real__Znwm(size);
}

void *__wrap__Znam(size_t size) {
    charge(size);
    return __real__Znam(size);
}
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp, readability-identifier-naming)

void *Guard::start(void *held) {
    const std::unique_ptr<std::shared_ptr<Guard>> owner(static_cast<std::shared_ptr<Guard> *>(held));
    Guard &guard = **owner;
    GlslOverrun overrun = GLSL_WITHIN_LIMITS;
    bytes_left = size_t{GLSL_MOST_MEGABYTES} << 20;
    try {
        guard.work(guard);
    } catch (...) {
        overrun = GLSL_OUT_OF_MEMORY;
    }
    const std::lock_guard lock(guard.mutex);
    guard.overrun = overrun;
    guard.is_over = true;
    guard.finished.notify_one();
    return nullptr;
}

GlslOverrun Guard::run(std::function<void(Guard &)> work) {
    auto guard = std::make_shared<Guard>();
    guard->work = std::move(work);
    auto *held = new std::shared_ptr(guard);
    pthread_t thread{};
    if (!start_thread(thread, start, held)) {
        delete held;
        return GLSL_OUT_OF_MEMORY;
    }
    std::unique_lock lock(guard->mutex);
    while (!guard->finished.wait_for(lock, std::chrono::milliseconds(100), [&] { return guard->is_over; })) {
        if (!is_overdue(thread)) continue;
        guard->is_over = true;
        pthread_detach(thread);
        return GLSL_OUT_OF_TIME;
    }
    lock.unlock();
    pthread_join(thread, nullptr);
    return guard->overrun;
}

void Guard::with_caller(const std::function<void()> &visit) {
    const std::lock_guard lock(mutex);
    if (!is_over) visit();
}
