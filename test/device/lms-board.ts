// A scripted board with an LMS key, whose leaves come from the frozen tree file.
import { readFileSync } from 'node:fs';
import { createSigner } from '../../src/entries/hazmat.js';
import { boardCode } from '../../src/holders/board/schemes.js';
import { counting } from '../support/bytes.js';
import { ScriptedBoard } from './scripted-board.js';

export const fixture = (name) =>
  new Uint8Array(readFileSync(new URL(`../fixtures/${name}`, import.meta.url)));

export const SCHEME = 'lms-sha256-n24-h5-w2';
export const frozenSigner = () => createSigner(SCHEME, counting(40));
export const TREE = fixture('board-tree-1.tree');
export const TREE_NAME = `${SCHEME}-18191a1b1c1d1e1f2021222324252627`;
const LEAVES_AT = TREE.length - 4 - 32 * 24;

export class LmsBoard extends ScriptedBoard {
  code = boardCode(SCHEME);
  end = 32;
  busyFor = 0;
  /** The leaves that the host has asked for. */
  asked = [];
  /** Gives what is sent for a leaf, if anything. */
  garble = (leaf, _number) => leaf;
  makeSignature = async (message) => (await this.signer.sign(message)).subarray(0, -5 * 24);
  onRequest = (type, sequence, payload) => {
    if (type === 0x08) this.send(0x80, sequence, [33]);
    if (type !== 0x09) return;
    for (let number = payload[19]; number < payload[19] + payload[20]; number++) {
      this.asked.push(number);
      const leaf = this.garble(TREE.slice(LEAVES_AT + 24 * number).subarray(0, 24), number);
      if (leaf) this.send(0x83, 0, counting(16, 24), [0, 0, 0, number], leaf);
    }
    this.send(0x80, sequence, [0]);
  };

  static async create(settings = {}) {
    return Object.assign(new LmsBoard(), { signer: await frozenSigner() }, settings);
  }
}
