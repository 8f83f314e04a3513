import { type Family, schemeCode } from '../scheme.js';

const NAME = 'sphincs-256';

export const family: Family = (name) =>
  name === NAME || name === 'sphincs256'
    ? { name: NAME, family: NAME, code: schemeCode(5), module: NAME }
    : undefined;
