import { invalid } from '../../base/errors.js';
import { Source } from '../../base/source.js';
import type { Firmware } from '../../image/firmware.js';

/** A function is called when its file's turn comes, so that thousands need not be open at once. */
export type NamedFile = Firmware | (() => Firmware | Promise<Firmware>);
export type NamedFiles = ReadonlyMap<string, NamedFile> | Readonly<Record<string, NamedFile>>;

/** The files that a call has taken over, as they were when it was made. */
export class HeldFiles {
  readonly #files = new Map<string, Source | Exclude<NamedFile, Firmware>>();
  readonly #isUsable: boolean;
  #open: Source | undefined;

  constructor(given: NamedFiles | undefined) {
    this.#isUsable = given instanceof Map || Object.prototype.toString.call(given) === '[object Object]';
    for (const [name, file] of given instanceof Map
      ? given
      : this.#isUsable
        ? Object.entries(given ?? {})
        : []) {
      const source = typeof file === 'function' ? file : new Source(file, 'file');
      if (source instanceof Source) source.hold();
      this.#files.set(String(name), source);
    }
  }

  names(mayBeNone = false): string[] {
    if (!this.#isUsable || !(this.#files.size || mayBeNone))
      invalid('files must be an object or a Map, from each name to its content');
    return [...this.#files.keys()];
  }

  /** Whether `use` can be called for it again. */
  canReread(name: string): boolean {
    const file = this.#files.get(name);
    return !(file instanceof Source) || file.bytes !== undefined;
  }

  async use<Result>(name: string, work: (source: Source) => Promise<Result>): Promise<Result> {
    const file = this.#files.get(name) ?? invalid('the call has ended');
    const source =
      file instanceof Source
        ? file.bytes
          ? new Source(file.bytes, 'file')
          : file
        : new Source(await file(), 'file');
    this.#open = source;
    return source.during(() => work(source));
  }

  close(): void {
    for (const file of [...this.#files.values(), this.#open]) if (file instanceof Source) file.close();
    this.#files.clear();
  }
}
