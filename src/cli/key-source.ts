// What --key names: a file, standard input, a variable, or a token.
import { statSync } from 'node:fs';
import { looksSecret, MAX_KEY_BYTES } from '../entries/node.js';
import { readInput } from './io.js';
import { invalid } from './refuse.js';

/** Standard input can be read only once. */
const contents = new Map<string, Promise<Uint8Array>>();

function fromVariable(name: string): Uint8Array {
  if (!/^\w{1,59}$/.test(name) || looksSecret(name))
    invalid("env: takes a variable's name, without $; this is not one, so it is not shown");
  const value = process.env[name];
  if (!value?.trim())
    invalid(
      `the variable ${name} is ${value === undefined ? 'not set' : 'empty'}; a pull request from a fork gets no secrets`,
    );
  return new TextEncoder().encode(value);
}

function isPipe(path: string): boolean {
  try {
    return statSync(path).isFIFO();
  } catch {
    return false;
  }
}

/** Gives the content of a key that is no file, and any other name as it is. */
export async function keySource(name: string): Promise<string | Uint8Array> {
  if (!name.startsWith('env:') && name !== '-' && !isPipe(name)) return name;
  if (!contents.has(name)) {
    const reading = name.startsWith('env:')
      ? Promise.resolve(fromVariable(name.slice(4)))
      : readInput(name, 2 * MAX_KEY_BYTES);
    contents.set(name, reading);
  }
  return contents.get(name) as Promise<Uint8Array>;
}

export async function wipeKeySources(): Promise<void> {
  for (const content of contents.values()) (await content.catch(() => undefined))?.fill(0);
}
