// The Merkle tree of a board's LMS key. All of it is public, and only the key's root vouches for it.
import { concat, equal, toHex } from '../../../base/bytes.js';
import { sha256 } from '../../../runtime/hashing.js';
import { findScheme } from '../../../schemes/catalogue.js';
import { word } from '../requests.js';

export const ID_BYTES = 16;
/** After the count of levels and the two type codes. */
const ID_AT = 12;
/** RFC 8554, 7.1. */
const D_LEAF = [0x82, 0x82];
const D_INTR = [0x83, 0x83];

/** A board keeps the trees of its other schemes itself. */
export const hasHostTree = (scheme: string): boolean => scheme.startsWith('lms-');

export const identifierOf = (publicKey: Uint8Array): Uint8Array => publicKey.slice(ID_AT, ID_AT + ID_BYTES);

export function shapeOf(scheme: string): { nodeBytes: number; height: number; width: number } {
  const [, nodeBytes = 0, , height = 0, width = 0] = findScheme(scheme).code;
  return { nodeBytes, height, width };
}

/** The leaves that are known so far, by their numbers. */
export class Tree {
  readonly nodeBytes: number;
  readonly size: number;
  readonly #leaves = new Map<number, Uint8Array>();
  /** In the RFC's order, where node 1 is the root. */
  #nodes: Uint8Array[] | undefined;

  constructor(
    readonly scheme: string,
    /** The RFC's I. */
    readonly identifier: Uint8Array,
  ) {
    const { nodeBytes, height } = shapeOf(scheme);
    [this.nodeBytes, this.size] = [nodeBytes, 2 ** height];
  }

  /** It exists before the root does, so it cannot be the key id. */
  get name(): string {
    return `${this.scheme}-${toHex(this.identifier)}`;
  }

  get missing(): number {
    return this.size - this.#leaves.size;
  }

  leaf(number: number): Uint8Array | undefined {
    return this.#leaves.get(number);
  }

  /** Ignores what cannot be a leaf of this tree. */
  add(number: number, leaf: Uint8Array): void {
    if (number >= this.size || leaf.length !== this.nodeBytes) return;
    this.#leaves.set(number, leaf);
    this.#nodes = undefined;
  }

  /** The same from the one-time public key, which is the RFC's K. */
  addKey(number: number, key: Uint8Array): void {
    this.add(number, this.#hash(this.size + number, D_LEAF, key));
  }

  clear(): void {
    this.#leaves.clear();
    this.#nodes = undefined;
  }

  /** The first run of missing leaves, cut to `most`. */
  gap(most: number): { first: number; count: number } {
    let [first, count] = [0, 0];
    while (this.#leaves.has(first)) first++;
    while (count < most && first + count < this.size && !this.#leaves.has(first + count)) count++;
    return { first, count };
  }

  leadsTo(publicKey: Uint8Array): boolean {
    return !this.missing && equal(concat(this.identifier, this.#node(1)), publicKey.subarray(ID_AT));
  }

  /** Needs every leaf. */
  path(leaf: number): Uint8Array {
    const siblings: Uint8Array[] = [];
    for (let node = this.size + leaf; node > 1; node >>= 1) siblings.push(this.#node(node ^ 1));
    return concat(...siblings);
  }

  /** RFC 8554, 5.3. */
  #hash(node: number, domain: number[], ...content: Uint8Array[]): Uint8Array {
    return sha256(concat(this.identifier, word(node), domain, ...content)).subarray(0, this.nodeBytes);
  }

  #node(number: number): Uint8Array {
    if (number >= this.size) return this.#leaves.get(number - this.size) as Uint8Array;
    this.#nodes ??= new Array(this.size);
    this.#nodes[number] ??= this.#hash(number, D_INTR, this.#node(2 * number), this.#node(2 * number + 1));
    return this.#nodes[number];
  }
}
