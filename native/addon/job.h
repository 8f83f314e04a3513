// Long work on our own threads, so that it blocks neither the event loop nor libuv's pool.
#pragma once

#include "pool.h"
#include <memory>
#include <napi.h>

struct Job {
  std::function<void()> work;   // on another thread; touches nothing of JavaScript's
  std::function<void()> cancel; // makes `work` return soon
  std::function<Napi::Value(Napi::Env)> result; // back on the JavaScript thread
};

// Each environment has its own, so that no thread outlives the addon's code.
std::shared_ptr<Pools> PoolsOf(Napi::Env env);

// Resolves to the job's result. If the environment ots_key first, as when a Worker is terminated,
// the job is cancelled and waited for.
Napi::Promise StartJob(Napi::Env env, Job job);
