// Gathers the leaves that a board sends, and keeps them in the caller's store.
import { concat, equal, fromBigEndian } from '../../../base/bytes.js';
import { asLeafsignError, LeafsignError } from '../../../base/errors.js';
import type { PublicKey } from '../../../trust/public-key.js';
import { decodeTree, encodeTree } from './file.js';
import type { TreeStore } from './store.js';
import { ID_BYTES, identifierOf, Tree } from './tree.js';

const MOST_LEAVES = 2 ** 15;
/** An unfinished tree is saved no faster than this, so that the largest does not wear a disk. */
const SAVED_BYTES_PER_MS = 20;

export class TreeKeeper {
  #tree: Tree | undefined;
  #isSaved = true;
  #nextSaveAt = 0;
  /** Leaves do not name their scheme, so they wait here for a status. */
  #heard: { identifier: Uint8Array; leaves: Map<number, Uint8Array> } | undefined;
  #onLeaf: ((identifier: Uint8Array, number: number, leaf: Uint8Array) => void) | undefined;

  constructor(private readonly store: TreeStore) {}

  /** Takes the payload of a LEAF frame. */
  hear(payload: Uint8Array): void {
    const identifier = payload.subarray(0, ID_BYTES);
    const number = Number(fromBigEndian(payload.subarray(ID_BYTES, ID_BYTES + 4)));
    if (payload.length > ID_BYTES + 4 + 32 || number >= MOST_LEAVES) return;
    const leaf = payload.subarray(ID_BYTES + 4);
    if (this.#onLeaf) this.#onLeaf(identifier, number, leaf);
    else this.#setAside(identifier, number, leaf);
  }

  #setAside(identifier: Uint8Array, number: number, leaf: Uint8Array): void {
    if (!this.#heard || !equal(this.#heard.identifier, identifier))
      this.#heard = { identifier, leaves: new Map() };
    this.#heard.leaves.set(number, leaf);
  }

  forgetHeard(): void {
    this.#heard = undefined;
  }

  /** Takes in what has been heard of a key that is being made. */
  async follow(scheme: string): Promise<void> {
    if (this.#heard) await this.#open(scheme, this.#heard.identifier);
  }

  /** All that is known of a key's tree. If no leaf is missing, it leads to the key. */
  async treeOf({ scheme, bytes }: PublicKey): Promise<Tree> {
    const tree = await this.#open(scheme, identifierOf(bytes));
    if (!tree.missing && !tree.leadsTo(bytes)) tree.clear();
    return tree;
  }

  /** Adds the leaves that come during a request to the tree that `treeOf` gave. */
  async gathering(tree: Tree, onAdded: () => void, request: () => Promise<unknown>): Promise<void> {
    this.#onLeaf = (identifier, number, leaf) => {
      if (!equal(identifier, tree.identifier)) return;
      tree.add(number, leaf);
      this.#isSaved = false;
      onAdded();
    };
    await request().finally(() => {
      this.#onLeaf = undefined;
    });
  }

  /** Takes a tree that leads to its key. */
  adopt(tree: Tree): Promise<void> {
    [this.#tree, this.#isSaved] = [tree, false];
    return this.save();
  }

  async save(): Promise<void> {
    if (!this.#tree || this.#isSaved) return;
    const file = encodeTree(this.#tree);
    this.#nextSaveAt = performance.now() + file.length / SAVED_BYTES_PER_MS;
    try {
      await this.store.set(this.#tree.name, file);
    } catch (error) {
      throw asLeafsignError(error, 'IO_ERROR', "cannot keep the tree of the board's key");
    }
    this.#isSaved = true;
  }

  /** For the middle of long work. A store that fails is reported by the `save` that precedes a signature. */
  async saveIfDue(): Promise<void> {
    if (performance.now() >= this.#nextSaveAt) await this.save().catch(() => {});
  }

  async #open(scheme: string, identifier: Uint8Array): Promise<Tree> {
    const blank = new Tree(scheme, concat(identifier));
    if (this.#tree?.name !== blank.name)
      [this.#tree, this.#isSaved] = [(await this.#stored(blank.name)) ?? blank, true];
    const [tree, heard] = [this.#tree, this.#heard];
    this.#heard = undefined;
    if (heard && equal(heard.identifier, identifier)) {
      for (const [number, leaf] of heard.leaves) tree.add(number, leaf);
      this.#isSaved = false;
    }
    return tree;
  }

  async #stored(name: string): Promise<Tree | undefined> {
    try {
      const file = await this.store.get(name);
      const tree = file ? decodeTree(file) : undefined;
      return tree?.name === name ? tree : undefined;
    } catch (error) {
      // The board can give a damaged tree again.
      if (error instanceof LeafsignError && ['MALFORMED_KEY', 'TOO_LARGE'].includes(error.code))
        return undefined;
      throw asLeafsignError(error, 'IO_ERROR', "cannot read the tree of the board's key");
    }
  }
}
