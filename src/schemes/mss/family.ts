import { type Family, refuseScheme, schemeCode } from '../scheme.js';

/** The scheme code is laid out in native/core/include/leafsign/mss.h. */
export const family: Family = (name) => {
  const match = /^mss-(mjh256|mjh160|mmo128)-h(\d\d?)-w(\d\d?)-k(\d\d?)$/.exec(name);
  if (!match) return undefined;
  const hash = match[1] as string;
  const [height, width, k] = match.slice(2).map(Number) as [number, number, number];
  const isRohde = hash === 'mmo128';
  const maxHeight = isRohde ? 16 : 20;
  if (height < 2 || height > maxHeight) refuseScheme(name, `H must be from 2 to ${maxHeight}`);
  if (width !== 2 && width !== 4) refuseScheme(name, 'W must be 2 or 4');
  if (k < 2 || k > height || (height - k) % 2) refuseScheme(name, 'K must be from 2 to H, with H - K even');
  return {
    name: `mss-${hash}-h${height}-w${width}-k${k}`,
    family: 'mss',
    code: schemeCode(isRohde ? 2 : 1, Number(hash.slice(3)) / 8, height, width, k, 1),
    module: 'mss',
  };
};
