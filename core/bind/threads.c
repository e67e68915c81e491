#include "bind/threads.h"

#include "bind/plain.h"
#include "bind/state.h"

#include <lauxlib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Twice what a main thread usually gets, so a worker compiles whatever the main state can.
enum { STACK_BYTES = 16 << 20, MOST_THREADS = 1024, LONGEST_FAILURE = 1024 };

static const char POOL_TYPE[] = "shadelua.threads.Pool";

typedef struct Message {
    struct Message *next;
    size_t length;
    char bytes[];
} Message;

typedef struct Queue {
    Message *first, *last;
    pthread_cond_t has_changed;
} Queue;

// A userdata. Its user values keep the strings alive.
typedef struct Pool {
    StateOpener *open;
    const char *open_argument, *module, *argument;
    size_t argument_length;
    pthread_mutex_t lock; // over the queues, `is_stopping` and `failure`
    Queue jobs, results;
    bool is_stopping;
    char failure[LONGEST_FAILURE];
    bool is_open;
    int thread_count;
    pthread_t threads[];
} Pool;

static void enqueue(lua_State *L, Pool *pool, Queue *queue, int argument) {
    size_t length = 0;
    const char *bytes = luaL_checklstring(L, argument, &length);
    Message *message = malloc(sizeof *message + length);
    if (!message) {
        luaL_error(L, "not enough memory");
        return;
    }
    *message = (Message){.length = length};
    memcpy(message->bytes, bytes, length);
    pthread_mutex_lock(&pool->lock);
    *(queue->first ? &queue->last->next : &queue->first) = message;
    queue->last = message;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&queue->has_changed);
}

static int push_message(lua_State *L) {
    const Message *message = lua_touserdata(L, 1);
    lua_pushlstring(L, message->bytes, message->length);
    return 1;
}

// Waits for a message and pushes it, unless the pool is stopping.
static bool dequeue(lua_State *L, Pool *pool, Queue *queue) {
    pthread_mutex_lock(&pool->lock);
    while (!queue->first && !pool->is_stopping) pthread_cond_wait(&queue->has_changed, &pool->lock);
    Message *message = pool->is_stopping ? NULL : queue->first;
    if (message) queue->first = message->next;
    pthread_mutex_unlock(&pool->lock);
    if (!message) return false;
    lua_pushcfunction(L, push_message);
    lua_pushlightuserdata(L, message);
    int status = lua_pcall(L, 1, 1, 0);
    free(message);
    if (status != LUA_OK) lua_error(L);
    return true;
}

static void stop(Pool *pool, const char *failure) {
    pthread_mutex_lock(&pool->lock);
    if (!pool->is_stopping) (void)snprintf(pool->failure, sizeof pool->failure, "%s", failure);
    pool->is_stopping = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->jobs.has_changed);
    pthread_cond_broadcast(&pool->results.has_changed);
}

static int serve(lua_State *L) {
    enum { ANSWER = 2 };
    Pool *pool = lua_touserdata(L, 1);
    pool->open(L, pool->open_argument);
    lua_settop(L, 1);
    lua_getglobal(L, "require");
    lua_pushstring(L, pool->module);
    lua_call(L, 1, 1);
    lua_pushlstring(L, pool->argument, pool->argument_length);
    lua_call(L, 1, 1);
    for (lua_pushvalue(L, ANSWER); dequeue(L, pool, &pool->jobs); lua_pushvalue(L, ANSWER)) {
        lua_call(L, 1, 1);
        enqueue(L, pool, &pool->results, -1);
        lua_settop(L, ANSWER);
    }
    return 0;
}

static void *run_thread(void *pool) {
    lua_State *L = state_new();
    if (!L) {
        stop(pool, "not enough memory");
        return NULL;
    }
    lua_pushcfunction(L, serve);
    lua_pushlightuserdata(L, pool);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK) {
        stop(pool, lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "a thread failed");
    }
    state_close(L);
    return NULL;
}

static Pool *check_open_pool(lua_State *L) {
    Pool *pool = luaL_checkudata(L, 1, POOL_TYPE);
    luaL_argcheck(L, pool->is_open, 1, "the pool is closed");
    return pool;
}

static int send_job(lua_State *L) {
    Pool *pool = check_open_pool(L);
    enqueue(L, pool, &pool->jobs, 2);
    return 0;
}

static int receive_result(lua_State *L) {
    Pool *pool = check_open_pool(L);
    return dequeue(L, pool, &pool->results) ? 1 : luaL_error(L, "%s", pool->failure);
}

static void free_queue(Queue *queue) {
    while (queue->first) {
        Message *message = queue->first;
        queue->first = message->next;
        free(message);
    }
    pthread_cond_destroy(&queue->has_changed);
}

static int close_pool(lua_State *L) {
    Pool *pool = luaL_checkudata(L, 1, POOL_TYPE);
    if (!pool->is_open) return 0;
    pool->is_open = false;
    stop(pool, "");
    for (int i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
    free_queue(&pool->jobs);
    free_queue(&pool->results);
    pthread_mutex_destroy(&pool->lock);
    return 0;
}

static void start_threads(Pool *pool, int count) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return;
    bool is_working = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0;
    while (is_working && pool->thread_count < count) {
        is_working = pthread_create(&pool->threads[pool->thread_count], &attributes, run_thread, pool) == 0;
        pool->thread_count += is_working;
    }
    pthread_attr_destroy(&attributes);
}

// The upvalues are a userdata that holds the StateOpener, and its argument.
static int start(lua_State *L) {
    lua_Integer wanted = luaL_checkinteger(L, 1);
    luaL_argcheck(L, wanted > 0, 1, "not positive");
    int count = wanted < MOST_THREADS ? (int)wanted : MOST_THREADS;
    const int strings[] = {2, 3, lua_upvalueindex(2)};
    size_t length = 0;
    const char *module = luaL_checkstring(L, 2), *argument = luaL_checklstring(L, 3, &length);
    Pool *pool = lua_newuserdatauv(L, sizeof *pool + (size_t)count * sizeof(pthread_t), 3);
    for (int i = 0; i < 3; i++) {
        lua_pushvalue(L, strings[i]);
        lua_setiuservalue(L, -2, i + 1);
    }
    *pool = (Pool){
        .open = *(StateOpener **)lua_touserdata(L, lua_upvalueindex(1)),
        .open_argument = lua_tostring(L, lua_upvalueindex(2)),
        .module = module,
        .argument = argument,
        .argument_length = length,
        .is_open = true,
    };
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->jobs.has_changed, NULL);
    pthread_cond_init(&pool->results.has_changed, NULL);
    luaL_setmetatable(L, POOL_TYPE);
    start_threads(pool, count);
    return pool->thread_count > 0;
}

void threads_push_module(lua_State *L, StateOpener *open, const char *argument) {
    static const luaL_Reg methods[] = {
        {"send", send_job}, {"receive", receive_result}, {"__close", close_pool}, {"__gc", close_pool}, {NULL, NULL},
    };
    luaL_newmetatable(L, POOL_TYPE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    static const luaL_Reg functions[] = {{"pack", plain_pack}, {"unpack", plain_unpack}, {NULL, NULL}};
    luaL_newlib(L, functions);
    *(StateOpener **)lua_newuserdatauv(L, sizeof open, 0) = open;
    lua_pushstring(L, argument);
    lua_pushcclosure(L, start, 2);
    lua_setfield(L, -2, "start");
}
