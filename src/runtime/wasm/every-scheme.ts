import { readCArray } from '../../base/c-array.js';
import modules from '../../generated/verifiers.js';
import { FAMILIES, KEY_FACTS } from '../../schemes/families.js';
import { NO_SUCH_SCHEME } from '../../schemes/scheme.js';
import { beginNativeHash } from '../hashing.js';
import { type Runtime, runtimeOf } from '../runtime.js';
import { wasmVerifier } from './verifier.js';

export const everyScheme: Runtime = /* @__PURE__ */ runtimeOf(
  /* @__PURE__ */ wasmVerifier(FAMILIES, modules, { whenUnknown: NO_SUCH_SCHEME, beginNativeHash }),
  KEY_FACTS,
  { hasEveryScheme: true, readCArray },
);
