import { LeafsignError } from '../errors.js';

export interface EmbeddedModule {
  readonly name: string;
  readonly bytes: () => Uint8Array<ArrayBuffer>;
}

/** The exports that every module has (wasm/window.h). */
export interface WindowExports {
  readonly memory: { readonly buffer: ArrayBuffer };
  window(): number;
  update(bytes: number): void;
}

const WINDOW_BYTES = 65536;

const compiled = /* @__PURE__ */ new Map<string, object>();

/**
 * Supplies a `WebAssembly.Module` made from `leafsign/wasm/NAME.wasm`, for runtimes that compile
 * none at run time. Call it before the first verification.
 */
export function provideModule(name: string, module: object): void {
  compiled.set(name, module);
}

export async function instantiate<Exports extends WindowExports>({
  name,
  bytes,
}: EmbeddedModule): Promise<Exports> {
  try {
    const module = compiled.get(name) ?? (await WebAssembly.compile(bytes()));
    compiled.set(name, module);
    return (await WebAssembly.instantiate(module as WebAssembly.Module)).exports as unknown as Exports;
  } catch (cause) {
    throw new LeafsignError(
      'WASM_UNAVAILABLE',
      `cannot start ${name}.wasm: allow 'wasm-unsafe-eval' in the content security policy, or call provideModule (${cause})`,
      { cause },
    );
  }
}

/** Streams bytes through the module's fixed window. */
export function feed(exports: WindowExports, bytes: Uint8Array): void {
  const memory = new Uint8Array(exports.memory.buffer);
  for (let at = 0; at < bytes.length; at += WINDOW_BYTES) {
    const piece = bytes.subarray(at, at + WINDOW_BYTES);
    memory.set(piece, exports.window());
    exports.update(piece.length);
  }
}
