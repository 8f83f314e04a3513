import { type Family, refuseScheme, schemeCode } from '../scheme.js';

const SUITE = 3;

/** The scheme code is laid out in native/core/include/leafsign/xmss_plus.h. */
export const family: Family = (name) => {
  const match = /^xmss-(plus|aes)-h(\d\d?)-w(\d\d?)-k(\d\d?)(?:-w(\d\d?)-k(\d\d?))?$/.exec(name);
  if (!match) return undefined;
  const levels = match[1] === 'plus' ? 2 : 1;
  const [total, w, k] = match.slice(2, 5).map(Number) as [number, number, number];
  const [upperW, upperK] = [Number(match[5] ?? w), Number(match[6] ?? k)];
  const height = total / levels;
  if (levels === 1 && match[5]) refuseScheme(name, 'a single tree has one W and one K');
  if (levels === 1 && (total < 1 || total > 20)) refuseScheme(name, 'H must be from 1 to 20');
  if (height < 1 || height % 1) refuseScheme(name, 'H must be even, from 2 to 24');
  if (![w, upperW].every((base) => [4, 8, 16, 32].includes(base))) {
    refuseScheme(name, 'W must be 4, 8, 16 or 32');
  }
  if ([k, upperK].some((kept) => kept > height || (height - kept) % 2)) {
    refuseScheme(name, `K must be at most the tree height, ${height}, and differ from it by an even number`);
  }
  const [unused, needed] = [2 ** (height - k + 1) - 2, (height - upperK) / 2 + 1];
  if (unused < needed && upperK < height) {
    refuseScheme(name, `a lower tree leaves ${unused} updates unused, and the upper tree needs ${needed}`);
  }
  if (total > 24) refuseScheme(name, 'H must be at most 24');
  const upperName = upperW === w && upperK === k ? '' : `-w${upperW}-k${upperK}`;
  const upperCode = levels === 2 ? [Math.log2(upperW), upperK] : [];
  return {
    name: `xmss-${match[1]}-h${total}-w${w}-k${k}${upperName}`,
    family: 'xmss-plus',
    code: schemeCode(SUITE, levels, height, Math.log2(w), k, ...upperCode),
    module: 'xmss-plus',
  };
};
