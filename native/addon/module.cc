// The addon's entry: verification, the choice of kernels, and the Key class.
#include "job.h"
#include "key.h"
#include "verification.h"
#include <memory>

namespace {

using Info = const Napi::CallbackInfo &;

// (scheme, publicKey, message, signature)
Napi::Value Verify(Info info) {
  Verification running(ExactBytes(info[0], LS_SCHEME_BYTES), ViewOf(info[1]), ViewOf(info[3]));
  running.Update(ViewOf(info[2]));
  return StatusValue(info.Env(), running.Finish());
}

// The same on another thread.
Napi::Value VerifyOffThread(Info info) {
  const auto held = std::make_shared<HeldVerification>(info[0], info[1], info[3]);
  const auto message = std::make_shared<OwnBytes>(ViewOf(info[2]));
  const auto status = std::make_shared<ls_status>(LS_CANCELLED);
  const auto work = [=] {
    held->running.Update(message->View());
    *status = held->running.Finish();
  };
  return StartJob(info.Env(),
                  {work, [] {}, [=](Napi::Env env) { return StatusValue(env, *status); }});
}

class VerificationObject : public Napi::ObjectWrap<VerificationObject> {
public:
  explicit VerificationObject(Info info) : ObjectWrap(info), held_(info[0], info[1], info[2]) {}
  void Update(Info info) { held_.running.Update(ViewOf(info[0])); }
  Napi::Value Finish(Info info) { return StatusValue(info.Env(), held_.running.Finish()); }

  static Napi::Function Define(Napi::Env env) {
    return DefineClass(env, "Verification",
                       {InstanceMethod<&VerificationObject::Update>("update"),
                        InstanceMethod<&VerificationObject::Finish>("finish")});
  }

private:
  HeldVerification held_;
};

struct Feature {
  const char *name;
  uint32_t flag;
};

#define FEATURE(symbol, name, bit) {name, LS_CPU_##symbol},
constexpr Feature kFeatures[] = {LS_CPU_FEATURES(FEATURE)};

Napi::Value Kernels(Info info) {
  Napi::Array names = Napi::Array::New(info.Env());
  for (const Feature &feature : kFeatures) {
    if (ls_cpu_has(feature.flag)) names.Set(names.Length(), feature.name);
  }
  return names;
}

// (...names): no names leaves the portable code alone.
void AllowKernels(Info info) {
  uint32_t allowed = 0;
  for (size_t i = 0; i < info.Length(); i++) {
    const std::string name = info[i].As<Napi::String>();
    for (const Feature &feature : kFeatures) allowed |= name == feature.name ? feature.flag : 0;
  }
  ls_cpu_allow(allowed);
}

Napi::Object Initialize(Napi::Env env, Napi::Object exports) {
  exports["verify"] = Napi::Function::New<Verify>(env);
  exports["verifyOffThread"] = Napi::Function::New<VerifyOffThread>(env);
  exports["Verification"] = VerificationObject::Define(env);
  exports["kernels"] = Napi::Function::New<Kernels>(env);
  exports["allowKernels"] = Napi::Function::New<AllowKernels>(env);
  exports["Key"] = DefineKeyClass(env);
  return exports;
}

} // namespace

NODE_API_MODULE(leafsign, Initialize)
