import { type Family, refuseScheme, schemeCode } from '../scheme.js';

/** The IANA registries number the sets from 1, by hash and then by shape, in these orders. */
export const HASHES = [
  'sha2-256',
  'sha2-512',
  'shake-256',
  'shake-512',
  'sha2-192',
  'shake256-256',
  'shake256-192',
];
export const SHAPES = {
  xmss: ['10', '16', '20'],
  xmssmt: ['20-2', '20-4', '40-2', '40-4', '40-8', '60-3', '60-6', '60-12'],
};

/** The scheme code is laid out in native/core/include/leafsign/xmss.h. */
export const family: Family = (name) => {
  const match = /^xmss(\^?mt|-mt)?-(sha\w+)-([\d-]+)-(\d+)$/.exec(name);
  if (!match) return undefined;
  const [, multi, hashName, shapeName = '', bits] = match;
  const kind = multi ? 'xmssmt' : 'xmss';
  const hash = HASHES.indexOf(`${hashName}-${bits}`);
  const shape = SHAPES[kind].indexOf(shapeName);
  if (hash < 0) refuseScheme(name, `HASH and BITS must be one of ${HASHES.join(', ')}`);
  if (shape < 0) refuseScheme(name, `${multi ? 'H-D' : 'H'} must be one of ${SHAPES[kind].join(', ')}`);
  return {
    name: `${kind}-${hashName}-${shapeName}-${bits}`,
    family: 'xmss',
    code: schemeCode(hashName === 'sha2' ? 9 : 10, multi ? 1 : 0, hash * SHAPES[kind].length + shape + 1),
    module: 'xmss',
  };
};
