// One raw verification, whose message may come in pieces.
#pragma once

#include "marshal.h"
#include <vector>

class Verification {
public:
  // The key and the signature must outlive this.
  Verification(const uint8_t *scheme, ByteView public_key, ByteView signature)
      : verifier_(ls_find_verifier(scheme)), source_{signature.data,
                                                     static_cast<uint32_t>(signature.size), nullptr,
                                                     0} {
    if (!verifier_) status_ = LS_BAD_SCHEME;
    else if (signature.size > UINT32_MAX) status_ = LS_MALFORMED;
    else status_ = verifier_->begin(workspace_, scheme, public_key.data, public_key.size, &source_);
  }
  Verification(const Verification &) = delete;

  void Update(ByteView message) {
    if (status_ == LS_OK && message.size) verifier_->update(workspace_, message.data, message.size);
  }

  ls_status Finish() {
    const ls_status verdict = status_ == LS_OK ? verifier_->finish(workspace_) : status_;
    status_ = LS_OUT_OF_ORDER;
    return verdict;
  }

private:
  const ls_verifier *verifier_;
  ls_source source_;
  ls_status status_;
  uint64_t workspace_[LS_VERIFY_WORKSPACE_MAX / sizeof(uint64_t)];
};

// A copy that JavaScript can no longer change.
struct OwnBytes {
  explicit OwnBytes(ByteView from) : bytes(from.data, from.data + from.size) {}
  ByteView View() { return {bytes.data(), bytes.size()}; }
  std::vector<uint8_t> bytes;
};

// A verification that owns its inputs: (scheme, publicKey, signature).
struct HeldVerification {
  HeldVerification(Napi::Value scheme, Napi::Value public_key, Napi::Value signature)
      : code({ExactBytes(scheme, LS_SCHEME_BYTES), LS_SCHEME_BYTES}), key(ViewOf(public_key)),
        signed_bytes(ViewOf(signature)),
        running(code.bytes.data(), key.View(), signed_bytes.View()) {}
  OwnBytes code, key, signed_bytes;
  Verification running;
};
