// People paste a secret where its file's name belongs, and error messages end up in CI logs.
import { invalid } from './errors.js';

/** A key file as base64, hexadecimal or text; PEM; or a URL with a password or a PIN. */
const MARKS =
  /iUxTS|894[cC]534[bB]|\0|\n|PRIVATE KEY--|:\/\/[^/]*:.*@|password=|pin-value=|^pkcs11:.*(pin|PIN)/;

/** Paths can be as long, but few of them change to a capital as often. */
const isBase64 = (text: string): boolean =>
  /^[\w+/=\s-]{60,}$/.test(text) && text.split(/[a-z\d][A-Z]/).length > 7;

export function looksSecret(value: unknown): boolean {
  return typeof value === 'string' ? MARKS.test(value) || isBase64(value) : ArrayBuffer.isView(value);
}

/** For a file that cannot be opened, before its name goes into a message. */
export function refuseSecretName(name: unknown): void {
  if (/^pkcs11:/i.test(String(name)))
    invalid('this needs a key file, and cannot be done with a key on a token');
  if (looksSecret(name))
    invalid("a file's name is needed, but this looks like a secret itself, so it is not shown");
}
