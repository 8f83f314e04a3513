// A stand-in for the firmware that answers STATUS and SIGN, and misbehaves as a real one would not.
import { concat, fromBigEndian, toBigEndian } from '../../src/base/bytes.js';
import { createSigner } from '../../src/entries/hazmat.js';
import { encodeFrame, FrameParser } from '../../src/holders/board/frames.js';
import { counting, unhex } from '../support/bytes.js';

export const SCHEME = 'mss-mmo128-h4-w2-k2';
const word = (value) => toBigEndian(value, 4);

export class ScriptedBoard {
  signer;
  code = unhex('021004020201'.padEnd(48, '0'));
  version = 1;
  condition = 1;
  index = 0;
  end = 16;
  /** How many STATUS requests after a signature are answered with "busy". */
  busyFor = 2;
  busy = 0;
  signRequests = 0;
  isDeaf = false;
  isOpen = false;
  wasClosedBusy = false;
  /** Turns a frame from the board into the pieces that arrive. */
  wire = (bytes, _frame) => [bytes];
  makeSignature = (message) => this.signer.sign(message);
  onRequest = (_type, _sequence, _payload) => {};
  readable = null;
  writable = null;
  #input;
  #parser = new FrameParser();
  #signing;

  static async create(settings = {}) {
    return Object.assign(new ScriptedBoard(), { signer: await createSigner(SCHEME, counting(16)) }, settings);
  }

  async open({ baudRate, bufferSize }) {
    if (baudRate !== 115200 || bufferSize < 8192) throw new Error('wrong settings');
    this.isOpen = true;
    this.#newReadable();
    this.writable = new WritableStream({ write: (bytes) => this.receive(bytes) });
  }

  async setSignals() {
    throw new DOMException('Failed to set control signals.', 'NetworkError');
  }

  async close() {
    if (this.readable?.locked || this.writable?.locked) throw new TypeError('Cannot cancel a locked stream');
    Object.assign(this, { isOpen: false, readable: null, writable: null, wasClosedBusy: this.busy > 0 });
  }

  emit(bytes) {
    if (this.readable) this.#input?.enqueue(bytes);
  }

  failRead(name) {
    this.#input.error(new DOMException('', name));
    if (name === 'NetworkError') this.readable = null;
    else this.#newReadable();
  }

  send(type, sequence, ...parts) {
    const frame = { version: this.version, type, sequence, payload: concat(...parts) };
    for (const piece of this.wire(encodeFrame(frame), frame)) this.emit(piece);
  }

  async receive(bytes) {
    for (const { type, sequence, payload } of this.isDeaf ? [] : this.#parser.push(bytes)) {
      if (type === 0x01) this.#status(sequence);
      this.onRequest(type, sequence, payload);
      if (type === 0x02) {
        this.signRequests++;
        this.#signing = { length: Number(fromBigEndian(payload.subarray(20))), message: new Uint8Array(0) };
      }
      if (type === 0x10) this.#signing.message = concat(this.#signing.message, payload.subarray(5));
      if (type === 0x02 || type === 0x10) await this.#continueSigning(sequence);
    }
  }

  #newReadable() {
    this.readable = new ReadableStream({
      start: (controller) => {
        this.#input = controller;
      },
      cancel: () => {
        this.#input = undefined;
      },
    });
  }

  #status(sequence) {
    const condition = this.busy ? 2 : this.condition;
    if (this.busy) this.send(0x82, 0, [1], word(this.busyFor - this.busy--), word(this.busyFor));
    const { publicKey } = this.signer;
    const key = [0, 6, 7, 8].includes(condition)
      ? [new Uint8Array(48)]
      : [word(this.index), word(this.end), this.code, publicKey.subarray(-16), publicKey];
    this.send(0x80, sequence, [0, 2, 0, 6, 1, condition, 1], word(4096), [0, 8], ...key);
  }

  async #continueSigning(sequence) {
    const { length, message } = this.#signing;
    const missing = length - message.length;
    if (missing) return this.send(0x81, sequence, [0], word(message.length), [Math.min(64, missing)]);
    const signature = await this.makeSignature(message);
    this.index++;
    this.busy = this.busyFor;
    this.send(0x80, sequence, [0], signature);
  }
}
