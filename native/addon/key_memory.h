// The memory behind one ls_key. It is never JavaScript's, so a thread can outlive a Worker's heap.
#pragma once

#include "thread_runner.h"
#include <cstdlib>
#include <cstring>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

// Large blocks come straight from the system, so that pages which a key never touches cost nothing.
// Huge pages spare a kept tree thousands of page faults, which halves a first PRUNE-HORST L
// signature.
inline bool IsMapped(size_t size) { return size >= size_t{4} << 20; }

inline uint8_t *AllocateZeros(size_t size) {
#ifdef __linux__
  if (IsMapped(size)) {
    void *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return nullptr;
    // Key generation touches only the front, and clearing a huge page would take longer than it
    // does.
    const size_t front = size_t{256} << 10;
    madvise(pages, front, MADV_NOHUGEPAGE);
    madvise(static_cast<uint8_t *>(pages) + front, size - front, MADV_HUGEPAGE);
    return static_cast<uint8_t *>(pages);
  }
#endif
  return static_cast<uint8_t *>(std::calloc(size + 1, 1));
}

#ifdef __linux__
// A page that is not in memory was never written, or is in swap, where a wipe would not reach it.
// Faulting them all in would take as long as making the key.
inline void WipePagesInMemory(uint8_t *data, size_t size) {
  const size_t page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  unsigned char in_memory[512];
  for (size_t start = 0; start < size; start += sizeof in_memory * page) {
    const size_t span = std::min(size - start, sizeof in_memory * page);
    if (mincore(data + start, span, in_memory)) std::memset(in_memory, 1, sizeof in_memory);
    for (size_t at = 0; at < span; at += page) {
      if (in_memory[at / page] & 1) ls_wipe(data + start + at, std::min(page, span - at));
    }
  }
}
#endif

inline void WipeAndRelease(uint8_t *data, size_t size) {
#ifdef __linux__
  if (IsMapped(size)) return WipePagesInMemory(data, size), void(munmap(data, size));
#endif
  ls_wipe(data, size);
  std::free(data);
}

// Zeroed when made and wiped when freed.
class WipedBytes {
public:
  explicit WipedBytes(size_t size) : data_(AllocateZeros(size)), size_(size) {
    if (!data_) throw std::bad_alloc();
  }
  WipedBytes(const uint8_t *from, size_t size) : WipedBytes(size) {
    if (size) std::memcpy(data_, from, size);
  }
  WipedBytes(const WipedBytes &) = delete;
  WipedBytes &operator=(const WipedBytes &) = delete;
  ~WipedBytes() { WipeAndRelease(data_, size_); }

  uint8_t *data() const { return data_; }
  size_t size() const { return size_; }

private:
  uint8_t *data_;
  size_t size_;
};

struct KeyMemory {
  KeyMemory(const ls_signer &suite, const uint8_t *scheme, const ls_sizes &measured,
            std::shared_ptr<Pools> pools)
      : signer(suite), sizes(measured), state(sizes.state), cache(sizes.cache),
        scratch(sizes.scratch), output(std::max(sizes.signature, sizes.public_key)), runner(pools) {
    key.state = state.data(), key.cache = cache.data(), key.scratch = scratch.data();
    key.runner = &runner;
    std::memcpy(key.scheme, scheme, LS_SCHEME_BYTES);
  }

  // Leaves the signature in `output`.
  ls_status Sign(const ls_request &request, bool online = false) {
    ls_sink sink = {output.data(), static_cast<uint32_t>(sizes.signature), nullptr, 0};
    const ls_status status =
        (online && signer.sign_online ? signer.sign_online : signer.sign)(&key, &request, &sink);
    output_bytes = sizes.signature - sink.room;
    return status == LS_OK && sink.failed ? LS_IO : status;
  }

  const ls_signer &signer;
  const ls_sizes sizes;
  WipedBytes state, cache, scratch, output;
  size_t output_bytes = 0;
  std::vector<uint8_t> leaf_counts;
  ThreadRunner runner;
  ls_key key{};
  bool holds_key = false; // whether `state` was generated or passed its check
  bool busy = false;      // touched only on the JavaScript thread
};
