import type { BoardImage, WebSerialPort } from 'leafsign/device';
import { refuseToLoad } from '../common/download.js';
import { imageText } from '../flash/images.js';
import type { BoardCommand } from './worker.js';

/** A serial port with a simulated board behind it. The board's EEPROM lasts as long as the page. */
export class VirtualBoard implements WebSerialPort {
  readable: ReadableStream<Uint8Array> | null = null;
  writable: WritableStream<Uint8Array> | null = null;
  #worker: Worker | undefined;
  #image = '';
  #incoming: ReadableStreamDefaultController<Uint8Array> | undefined;

  async plugIn(image: BoardImage): Promise<this> {
    this.#image = await imageText('ATmega2560', image);
    this.#worker ??= await this.#startWorker();
    return this;
  }

  async open(): Promise<void> {
    this.readable = new ReadableStream({
      start: (controller) => {
        this.#incoming = controller;
      },
      cancel: () => {
        this.#incoming = undefined;
      },
    });
    this.writable = new WritableStream({ write: (bytes) => this.#send({ bytes }) });
    this.#send({ powerOn: this.#image });
  }

  async close(): Promise<void> {
    this.#send({ powerOff: true });
    this.#incoming = undefined;
    this.readable = null;
    this.writable = null;
  }

  /** Stops the chip wherever it is, and fails the port as a browser does for a lost device. */
  pullPlug(): void {
    this.#incoming?.error(new DOMException('The device has been lost.', 'NetworkError'));
    void this.close();
  }

  /** Its first message says that it has loaded. */
  #startWorker(): Promise<Worker> {
    const worker = new Worker(new URL('board-worker.js', document.baseURI), { type: 'module' });
    return new Promise<Worker>((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Uint8Array>) =>
        data.length ? this.#incoming?.enqueue(data) : resolve(worker);
      worker.onerror = () => (this.#worker === worker ? this.pullPlug() : reject());
    }).catch(() => {
      worker.terminate();
      return refuseToLoad('the virtual board');
    });
  }

  #send(command: BoardCommand): void {
    this.#worker?.postMessage(command);
  }
}
