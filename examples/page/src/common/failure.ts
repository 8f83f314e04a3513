import { type ErrorCode, LeafsignError } from 'leafsign';

/** An error in the page's own words, and in a form that can leave a Worker. */
export interface Failure {
  readonly code?: ErrorCode;
  readonly message: string;
}

/** An error whose message the page wrote. */
export class PageError extends Error {}

/** These messages would quote the browser. */
const OWN_WORDS: Partial<Record<ErrorCode, string>> = {
  PORT_BUSY: 'the port would not open',
  IO_ERROR: 'the browser could not read or store a file',
  STATE_NOT_STORED: "the browser's storage could not be used",
  WASM_UNAVAILABLE: 'this browser does not let the page run WebAssembly',
};

/** The library's advice names flags and options, which the page has as fields and buttons. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/(give (them all with )?|or )--scheme/g, "fill in the key's scheme"],
  [/give --bytes/, 'tick the box to sign it byte for byte'],
  [/: a raw signature needs raw verification \(--raw\)/, ''],
];

const FOR_OTHER_TOOLS = / --[a-z]|in the library|`leafsign /;

/** A clause of advice that the page cannot follow is left out. */
export function inPageWords(message: string): string {
  const clauses = ADVICE.reduce((text, [pattern, words]) => text.replace(pattern, words), message).split(
    /(?=[;.] )/,
  );
  return clauses.filter((clause, at) => !at || !FOR_OTHER_TOOLS.test(clause)).join('');
}

export function failureOf(error: unknown): Failure {
  if (error instanceof PageError) return { message: error.message };
  if (error instanceof LeafsignError)
    return { code: error.code, message: OWN_WORDS[error.code] ?? inPageWords(error.message) };
  // Browsers refuse to read a file that has changed since it was chosen.
  if (error instanceof DOMException && /^(NotReadable|NotFound|Abort)Error$/.test(error.name))
    return failureOf(new LeafsignError('IO_ERROR', error.message));
  console.error(error);
  return { message: "something unexpected failed; the browser's console has the details" };
}
