// The `Key` class of src/runtime/node/addon.ts. Failures of the core come back as status numbers.
#pragma once

#include <napi.h>

Napi::Function DefineKeyClass(Napi::Env env);
