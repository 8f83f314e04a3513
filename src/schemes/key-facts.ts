/** What trust needs to know of one family's public keys. Raw verification does without it. */
export interface KeyFacts {
  /** Matches the canonical names of the family's schemes. */
  readonly names: RegExp;
  /**
   * The scheme of a key in a SubjectPublicKeyInfo, or undefined for another family's algorithm. With
   * `isPartlyNamed`, the key leaves part of the name open, and that part is a placeholder.
   */
  identify?(oid: string, key: Uint8Array): { scheme: string; isPartlyNamed?: true } | undefined;
  /** Fills in the open part of a name from a signature, which must be able to gain nothing by that. */
  complete?(name: string, signature: Uint8Array): string | undefined;
  /** The names under which the same bytes are the same key; undefined if there are too many to try. */
  aliases?(name: string): string[] | undefined;
  /** For a forward-secure scheme, the size of the index that starts its signatures. */
  indexBytes?(name: string): number;
}

/** 0 to `count - 1`. */
export const upTo = (count: number): number[] => Array.from({ length: count }, (_, i) => i);
