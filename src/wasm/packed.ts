/** Reverses scripts/lib/packed.mjs, which describes the form. */
export function unpack(text: string): Uint8Array<ArrayBuffer> {
  const bytes: number[] = [];
  let high = 0;
  for (const character of text) {
    const digit = character.charCodeAt(0) - 35;
    if (digit < 88) bytes.push(high + digit - 4);
    high = digit < 88 ? 0 : (digit - 87) * 88;
  }
  return new Uint8Array(bytes);
}
