import { type Family, schemeCode } from '../scheme.js';

/** The scheme code is laid out in native/core/schemes/prune_horst/suite.h. */
export const family: Family = (name) => {
  const match = /^prune-horst-([sml])(-octopus)?$/.exec(name);
  if (!match) return undefined;
  const code = schemeCode(4, 17 + 'sml'.indexOf(match[1] as string), match[2] ? 1 : 0);
  return { name, family: 'prune-horst', code, module: 'prune-horst' };
};
