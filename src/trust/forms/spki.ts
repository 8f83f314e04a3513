// Finds the key in a SubjectPublicKeyInfo or a certificate (RFC 5280, 4.1). Every verifier needs
// this much, and an ASN.1 library would be several times the size of a verifier.

export interface AlgorithmKey {
  readonly oid: string;
  readonly key: Uint8Array;
}

interface Element {
  readonly tag: number;
  readonly content: Uint8Array;
}

const [BIT_STRING, OCTET_STRING, OBJECT_IDENTIFIER, SEQUENCE, VERSION] = [3, 4, 6, 0x30, 0xa0];
const MOST_ELEMENTS = 16;

/** The elements that fill these bytes exactly, or none (X.690, 8.1). */
function elementsOf(bytes: Uint8Array): Element[] {
  const elements: Element[] = [];
  let at = 0;
  while (at < bytes.length && elements.length < MOST_ELEMENTS) {
    const [tag = 0, first = bytes.length] = bytes.subarray(at);
    const start = at + 2 + (first < 128 ? 0 : first - 128);
    at =
      start +
      (first < 128 ? first : bytes.subarray(at + 2, start).reduce((sum, byte) => 256 * sum + byte, 0));
    elements.push({ tag, content: bytes.subarray(start, at) });
  }
  return at === bytes.length ? elements : [];
}

function only(bytes: Uint8Array): Element | undefined {
  const [element, ...others] = elementsOf(bytes);
  return others.length ? undefined : element;
}

const fieldsOf = (element: Element | undefined): Element[] =>
  element?.tag === SEQUENCE ? elementsOf(element.content) : [];

/** X.690, 8.19 */
function oidText(content: Uint8Array): string {
  const numbers = [0];
  for (const byte of content.subarray(0, 64)) {
    numbers.push(128 * (numbers.pop() as number) + (byte & 127));
    if (byte < 128) numbers.push(0);
  }
  const [first = 0, ...rest] = numbers.slice(0, -1);
  const root = Math.min(Math.floor(first / 40), 2);
  return [root, first - 40 * root, ...rest].join('.');
}

function readSpki(element: Element | undefined): AlgorithmKey | undefined {
  const [algorithm, bits, extra] = fieldsOf(element);
  const [identifier] = fieldsOf(algorithm);
  if (identifier?.tag !== OBJECT_IDENTIFIER || bits?.tag !== BIT_STRING || bits.content[0] !== 0 || extra)
    return undefined;
  const key = bits.content.subarray(1);
  // The drafts before RFC 9708 and RFC 9802 wrapped the key in an OCTET STRING. No bare key of theirs starts so.
  const wrapped = key.length % 4 === 2 || key.length % 4 === 3 ? only(key) : undefined;
  return { oid: oidText(identifier.content), key: wrapped?.tag === OCTET_STRING ? wrapped.content : key };
}

/** Gives undefined for anything else. */
export function decodeSpki(der: Uint8Array): (AlgorithmKey & { isCertificate: boolean }) | undefined {
  const root = only(der);
  const plain = readSpki(root);
  if (plain) return { ...plain, isCertificate: false };
  // The key follows the serial number, algorithm, issuer, validity and subject, and the version if there is one.
  const signed = fieldsOf(fieldsOf(root)[0]);
  const subject = readSpki(signed[signed[0]?.tag === VERSION ? 6 : 5]);
  return subject && { ...subject, isCertificate: true };
}
