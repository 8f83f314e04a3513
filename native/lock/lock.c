// A kernel lock for Linux, where fs-native-extensions cannot be used: it has no build for musl, and
// calls parts of libuv that Deno and older Bun lack. This takes the same lock, so each excludes the
// other. It is linked against no C library, and so loads with whichever one the process has.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <node_api.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int descriptor_of(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value argument;
  int32_t fd;
  if (napi_get_cb_info(env, info, &count, &argument, NULL, NULL) != napi_ok) return -1;
  return napi_get_value_int32(env, argument, &fd) == napi_ok ? fd : -1;
}

// Gives 0, or the errno. The lock covers the whole file, and ends with the descriptor.
static napi_value try_lock(napi_env env, napi_callback_info info) {
  struct flock whole = {.l_type = F_WRLCK};
  napi_value result = NULL;
  napi_create_int32(env, fcntl(descriptor_of(env, info), F_OFD_SETLK, &whole) ? errno : 0, &result);
  return result;
}

// Gives 0 for a descriptor that is not open. Before 2.33, glibc exports no fstat.
static napi_value inode_of(napi_env env, napi_callback_info info) {
  struct stat file;
  napi_value result = NULL;
  const long failed = syscall(SYS_fstat, descriptor_of(env, info), &file);
  napi_create_bigint_uint64(env, failed ? 0 : file.st_ino, &result);
  return result;
}

NAPI_MODULE_INIT() {
  const napi_property_descriptor methods[] = {{.utf8name = "tryLock", .method = try_lock},
                                              {.utf8name = "inodeOf", .method = inode_of}};
  return napi_define_properties(env, exports, 2, methods) == napi_ok ? exports : NULL;
}
