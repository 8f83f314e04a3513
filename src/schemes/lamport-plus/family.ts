import { type Family, refuseScheme, schemeCode } from '../scheme.js';

export const family: Family = (name) => {
  const match = /^lamport-plus-h(\d\d?)$/.exec(name);
  if (!match) return undefined;
  const height = Number(match[1]);
  if (height > 20) refuseScheme(name, 'H must be from 0 to 20');
  return {
    name: `lamport-plus-h${height}`,
    family: 'lamport-plus',
    code: schemeCode(6, height),
    module: 'lamport-plus',
  };
};
