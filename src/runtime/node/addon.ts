import { invalid, LeafsignError } from '../../base/errors.js';
import { loadAddon } from '../../disk/package.js';
import type { Running } from '../verify.js';
import type { BindingKey } from './binding.js';

type VerifyArguments = [code: Uint8Array, publicKey: Uint8Array, message: Uint8Array, signature: Uint8Array];

/** native/addon/module.cc */
export interface Addon {
  verify(...inputs: VerifyArguments): number;
  verifyOffThread(...inputs: VerifyArguments): Promise<number>;
  Verification: new (code: Uint8Array, publicKey: Uint8Array, signature: Uint8Array) => Running<number>;
  kernels(): string[];
  allowKernels(...names: string[]): void;
  Key: new (code: Uint8Array, threads: number) => BindingKey;
}

export interface Backend {
  readonly kind: 'native' | 'wasm';
  /** The instruction sets in use; `portable` is always the last resort. */
  readonly kernels: readonly string[];
}

/** The features of native/arch/dispatch/cpu.h. */
const KERNELS = ['aesni', 'shani', 'avx2', 'vaes', 'avx512', 'neon', 'arm-aes', 'arm-sha2', 'portable'];

function allowedKernels(): string[] | undefined {
  const names = process.env.LEAFSIGN_KERNELS?.match(/[^\s,]+/g) ?? undefined;
  const unknown = names?.find((name) => !KERNELS.includes(name));
  if (unknown) invalid(`LEAFSIGN_KERNELS names "${unknown}", which is none of ${KERNELS.join(', ')}`);
  return names;
}

function load(): Addon | undefined {
  const kernels = allowedKernels();
  if (process.env.LEAFSIGN_BACKEND === 'wasm') return undefined;
  const { addon, failures } = loadAddon<Addon>('leafsign');
  if (kernels) addon?.allowKernels(...kernels);
  if (!addon && failures.length) {
    process.emitWarning(
      `leafsign's addon did not load, so it uses WebAssembly, which is slower: ${failures.join('; ')}`,
      {
        code: 'LEAFSIGN_ADDON',
        detail: 'Run `npm rebuild leafsign`, or set LEAFSIGN_BACKEND=wasm to accept this.',
      },
    );
  }
  return addon;
}

let loaded: { addon: Addon | undefined } | undefined;

/** Undefined where no addon loads, and WebAssembly has to do. */
export function findAddon(): Addon | undefined {
  loaded ??= { addon: load() };
  return loaded.addon;
}

/** The addon, for work that has no fallback. */
export function binding(): Addon {
  const addon = findAddon();
  if (!addon) throw new LeafsignError('BACKEND_UNAVAILABLE', 'this needs the native addon');
  return addon;
}

export function backend(): Backend {
  const addon = findAddon();
  return { kind: addon ? 'native' : 'wasm', kernels: [...(addon?.kernels() ?? []), 'portable'] };
}
