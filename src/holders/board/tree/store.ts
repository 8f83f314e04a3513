/**
 * Where the trees of LMS keys outlive a connection. A `Map` is one. A tree is public, and is checked
 * against the key before use, so a store that loses or spoils one costs only time. Names have
 * nothing but lower-case letters, digits and hyphens. In Node, `boardTrees` from leafsign/node is one.
 */
export interface TreeStore {
  get(name: string): Uint8Array | undefined | Promise<Uint8Array | undefined>;
  set(name: string, tree: Uint8Array): unknown;
}

/** The largest tree has 2^15 leaves of 32 bytes. */
export const MAX_TREE_BYTES = 1_100_000;
