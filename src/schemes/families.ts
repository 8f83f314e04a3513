// What a verifier of every scheme needs. The profiles are apart, in catalogue.ts, to stay out of bundles.

import { family as classical } from './classical/family.js';
import { keyFacts as classicalKeys } from './classical/keys.js';
import type { KeyFacts } from './key-facts.js';
import { family as lamportPlus } from './lamport-plus/family.js';
import { family as lms } from './lms/family.js';
import { keyFacts as lmsKeys } from './lms/keys.js';
import { family as mss } from './mss/family.js';
import { keyFacts as mssKeys } from './mss/keys.js';
import { family as pruneHorst } from './prune-horst/family.js';
import type { Family } from './scheme.js';
import { family as slhDsa } from './slh-dsa/family.js';
import { keyFacts as slhDsaKeys } from './slh-dsa/keys.js';
import { family as sphincs256 } from './sphincs-256/family.js';
import { family as xmss } from './xmss/family.js';
import { keyFacts as xmssKeys } from './xmss/keys.js';
import { family as xmssPlus } from './xmss-plus/family.js';
import { keyFacts as xmssPlusKeys } from './xmss-plus/keys.js';

export const FAMILIES: readonly Family[] = [
  classical,
  lamportPlus,
  lms,
  mss,
  pruneHorst,
  slhDsa,
  sphincs256,
  xmssPlus,
  xmss,
];
export const KEY_FACTS: readonly KeyFacts[] = [
  classicalKeys,
  lmsKeys,
  mssKeys,
  slhDsaKeys,
  xmssPlusKeys,
  xmssKeys,
];
