#include "job.h"

namespace {

struct Running {
  Job job;
  napi_deferred deferred = nullptr;
  std::shared_ptr<Pools> pools;
  Pool::Task task;
};

void Resolve(napi_env env, napi_value, void *context, void *) {
  if (!env) return;
  auto *running = static_cast<Running *>(context);
  try {
    napi_resolve_deferred(env, running->deferred, running->job.result(env));
  } catch (const Napi::Error &error) {
    napi_reject_deferred(env, running->deferred, error.Value());
  }
}

// Runs once the thread has let go of the function, or as the environment ots_key.
void Finalize(napi_env, void *data, void *) {
  const std::unique_ptr<Running> running(static_cast<Running *>(data));
  running->job.cancel();
  running->pools->jobs.Withdraw(running->task);
}

} // namespace

std::shared_ptr<Pools> PoolsOf(Napi::Env env) {
  using Held = std::shared_ptr<Pools>;
  if (!env.GetInstanceData<Held>()) env.SetInstanceData(new Held(std::make_shared<Pools>()));
  return *env.GetInstanceData<Held>();
}

Napi::Promise StartJob(Napi::Env env, Job job) {
  auto owned = std::make_unique<Running>();
  Running *running = owned.get();
  napi_value promise;
  napi_threadsafe_function done;
  running->job = std::move(job);
  running->pools = PoolsOf(env);
  if (napi_create_promise(env, &running->deferred, &promise) != napi_ok ||
      napi_create_threadsafe_function(env, nullptr, nullptr, Napi::String::New(env, "leafsign"), 0,
                                      1, running, Finalize, running, Resolve, &done) != napi_ok) {
    throw Napi::Error::New(env);
  }
  owned.release();
  running->task.work = [running, done] {
    running->job.work();
    if (napi_call_threadsafe_function(done, nullptr, napi_tsfn_nonblocking) == napi_ok) {
      napi_release_threadsafe_function(done, napi_tsfn_release);
    }
  };
  // With no thread to be had, blocking is better than failing.
  if (!running->pools->jobs.Post(running->task, 1)) running->task.work();
  return Napi::Promise(env, promise);
}
