// Everything that the command prints goes through here, so no text from a file can steer a terminal.
import { asLeafsignError, type LeafsignError } from '../entries/node.js';
import { exitCodeFor } from './exit-code.js';
import type { Content } from './write.js';

/** What a command gives back. */
export interface Report {
  readonly json: object;
  /** Lines for people. Control characters in them, line breaks included, are escaped. */
  readonly lines: readonly string[];
  /** The content of an output file named `-`. The report then goes to standard error. */
  readonly stdout?: Content | undefined;
  /** Ends the command with this error, after the report has been printed. */
  readonly failure?: LeafsignError | undefined;
}

/** Escapes control characters, and those that reorder text, in a way that is also valid in JSON. */
export function printable(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this removes
  const unsafe = /[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
  return text.replace(unsafe, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Lines up labels and values, and leaves out those with no value. */
export function fields(rows: readonly (readonly [string, string | number | bigint | undefined])[]): string[] {
  const present = rows.filter(([, value]) => value !== undefined);
  const width = Math.max(...present.map(([label]) => label.length)) + 2;
  return present.map(([label, value]) => `${`${label}:`.padEnd(width)}${value}`);
}

/** An index is a number while that is exact, and a string beyond. */
function toJson(value: object): string[] {
  const exact = (_: string, item: unknown): unknown =>
    typeof item !== 'bigint' ? item : item <= Number.MAX_SAFE_INTEGER ? Number(item) : String(item);
  return JSON.stringify(value, exact, 2).split('\n');
}

const textOf = (lines: readonly string[]): string => lines.map((line) => `${printable(line)}\n`).join('');

/** A closed pipe or a full disk is an IO_ERROR, and never passes for a verdict. */
async function print(content: Content): Promise<void> {
  const pieces = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
  try {
    for await (const piece of pieces) {
      if (piece.length)
        await new Promise((resolve, reject) =>
          process.stdout.write(piece, (error) => (error ? reject(error) : resolve(0))),
        );
    }
  } catch (error) {
    throw asLeafsignError(error, 'IO_ERROR', 'cannot write to standard output');
  }
}

/** For what the user must see before the command goes on. */
export function show(lines: readonly string[]): void {
  process.stderr.write(textOf(lines));
}

export function notice(message: string): void {
  show([`leafsign: ${message}`]);
}

export async function printReport({ json, lines, stdout, failure }: Report, asJson: boolean): Promise<void> {
  const error = failure && { error: { code: failure.code, message: failure.message } };
  const shown = textOf(asJson ? toJson({ ok: !failure, ...json, ...error }) : lines);
  await print(stdout ?? shown).catch((reason) => {
    if (!failure) throw reason;
  });
  if (stdout !== undefined) process.stderr.write(shown);
  if (!failure) return;
  notice(failure.message);
  process.exitCode = exitCodeFor(failure.code);
}

export function printFailure(error: unknown, asJson: boolean): Promise<void> {
  return printReport(
    { json: {}, lines: [], failure: asLeafsignError(error, 'IO_ERROR', 'unexpected failure') },
    asJson,
  );
}
