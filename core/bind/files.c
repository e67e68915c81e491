#include "bind/files.h"

#include "bind/digest.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char disk_key[] = "shadelua.core.disk";

// One look at a path, and what was found: its real path, or its content as `core.digest_file` spells it.
typedef struct Visit {
    struct Visit *next;
    bool is_content;
    char *found;
    char path[];
} Visit;

// One for each Lua state.
typedef struct Disk {
    char folder[PATH_MAX];
    bool is_noting;
    Visit *visits; // the latest first
} Disk;

static const char *locate(const Disk *disk, Arena *arena, const char *path) {
    return *disk->folder && *path != '/' ? arena_format(arena, "%s%s", disk->folder, path) : path;
}

static void note_visit(Disk *disk, Arena *arena, const char *path, bool is_content, const char *found) {
    if (!disk->is_noting) return;
    size_t path_size = strlen(path) + 1, found_size = strlen(found) + 1;
    Visit *visit = malloc(sizeof *visit + path_size + found_size);
    if (!visit) longjmp(*arena->heap->escape, 1);
    *visit = (Visit){.next = disk->visits, .is_content = is_content};
    memcpy(visit->path, path, path_size);
    visit->found = memcpy(visit->path + path_size, found, found_size);
    disk->visits = visit;
}

static void note_failure(Disk *disk, Arena *arena, const char *path, int error) {
    note_visit(disk, arena, path, true, error == ENOENT || error == ENOTDIR ? "missing" : "unreadable");
}

static const char *identify(void *context, Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(locate(context, arena, *path ? path : "."), resolved)) {
        note_failure(context, arena, path, errno);
        return NULL;
    }
    note_visit(context, arena, path, false, resolved);
    return arena_copy(arena, resolved, strlen(resolved) + 1);
}

// strerror's words depend on the locale.
static const char *reason_for(int error) {
    switch (error) {
    case ENOENT:
    case ENOTDIR: return "no such file";
    case EACCES:
    case EPERM: return "permission denied";
    case EISDIR: return "it is a folder";
    case ELOOP: return "too many symbolic links";
    case ENAMETOOLONG: return "the name is too long";
    case EMFILE:
    case ENFILE: return "too many files are open";
    default: return "the system reported an error";
    }
}

typedef struct Reading {
    Arena *arena;
    FILE *file;
    Vec(char) bytes;
    int error;
} Reading;

// A pipe has no size to ask for, so this reads until the end or the limit.
static void read_to_end(void *context) {
    enum { FIRST_READ = 8 << 10 };
    Reading *reading = context;
    while (reading->bytes.count <= SOURCE_MAX_BYTES && !feof(reading->file) && !reading->error) {
        VEC_RESERVE(reading->arena, &reading->bytes, FIRST_READ);
        size_t room = reading->bytes.capacity - reading->bytes.count;
        reading->bytes.count += (uint32_t)fread(reading->bytes.items + reading->bytes.count, 1, room, reading->file);
        if (ferror(reading->file)) reading->error = errno ? errno : EIO;
    }
}

static bool is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static const char *read_file(void *context, Arena *arena, const char *path, bool may_be_stream, size_t *length,
                             const char **reason) {
    Disk *disk = context;
    if (!may_be_stream && is_stream(locate(disk, arena, path))) {
        *reason = "it is not a regular file";
        note_failure(disk, arena, path, EINVAL);
        return NULL;
    }
    Reading reading = {.arena = arena, .file = fopen(locate(disk, arena, path), "rb")};
    if (!reading.file) {
        *reason = reason_for(errno);
        note_failure(disk, arena, path, errno);
        return NULL;
    }
    // Its own guard, so that the file is closed whatever happens.
    bool had_memory = heap_guard(arena->heap, read_to_end, &reading);
    (void)fclose(reading.file);
    if (!had_memory) longjmp(*arena->heap->escape, 1);
    if (reading.error || reading.bytes.count > SOURCE_MAX_BYTES) {
        *reason = reading.error ? reason_for(reading.error)
                                : arena_format(arena, "it is larger than %d MB", SOURCE_MAX_BYTES >> 20);
        note_failure(disk, arena, path, reading.error);
        return NULL;
    }
    *length = reading.bytes.count;
    if (disk->is_noting) {
        Digest digest = digest_of(reading.bytes.items, *length);
        note_visit(disk, arena, path, true, digest.text);
    }
    return reading.bytes.items;
}

static void forget_visit(Disk *disk) {
    Visit *visit = disk->visits;
    disk->visits = visit->next;
    free(visit);
}

static int collect_disk(lua_State *L) {
    Disk *disk = lua_touserdata(L, 1);
    while (disk->visits) forget_visit(disk);
    disk->is_noting = false;
    return 0;
}

static Disk *disk_of(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, disk_key) == LUA_TNIL) {
        lua_pop(L, 1);
        memset(lua_newuserdatauv(L, sizeof(Disk), 0), 0, sizeof(Disk));
        lua_createtable(L, 0, 1);
        lua_pushcfunction(L, collect_disk);
        lua_setfield(L, -2, "__gc");
        lua_setmetatable(L, -2);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, disk_key);
    }
    Disk *disk = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return disk;
}

FileSystem disk_files(lua_State *L) {
    return (FileSystem){.context = disk_of(L), .identify = identify, .read = read_file};
}

static int set_folder(lua_State *L) {
    size_t length = 0;
    const char *folder = luaL_checklstring(L, 1, &length);
    luaL_argcheck(L, length < PATH_MAX, 1, "too long");
    memcpy(disk_of(L)->folder, folder, length + 1);
    return 0;
}

static int take_visits(lua_State *L) {
    Disk *disk = disk_of(L);
    disk->is_noting = true;
    lua_newtable(L);
    lua_newtable(L);
    for (; disk->visits; forget_visit(disk)) {
        lua_pushstring(L, disk->visits->found);
        lua_setfield(L, disk->visits->is_content ? -3 : -2, disk->visits->path);
    }
    return 2;
}

const luaL_Reg disk_functions[] = {{"set_folder", set_folder}, {"take_visits", take_visits}, {NULL, NULL}};
