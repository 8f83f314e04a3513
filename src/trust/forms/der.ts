// ASN.1, through the @peculiar packages. Only what needs it may import this eagerly: they are large.
import { AsnConvert, AsnParser, AsnProp, AsnSerializer, type IAsnConvertible } from '@peculiar/asn1-schema';
import { AlgorithmIdentifier, SubjectPublicKeyInfo } from '@peculiar/asn1-x509';
import { concat } from '../../base/bytes.js';
import type { AlgorithmKey } from './spki.js';

type Type<Value> = new () => Value;
type Node = ReturnType<IAsnConvertible['toASN']>;

/** Takes any element, and keeps its tree. */
class Tree {
  declare root: Node;

  fromASN(root: Node): this {
    this.root = root;
    return this;
  }

  toASN(): Node {
    return this.root;
  }

  toSchema(): Node {
    return this.root;
  }
}

const OCTET_STRING = 4;

/** BER may cut a string into pieces, so a string counts once. */
function countElements({ idBlock, valueBlock }: Node): number {
  const isString = idBlock.tagClass === 1 && idBlock.tagNumber === OCTET_STRING;
  const inner = idBlock.isConstructed && !isString ? (valueBlock as { value: Node[] }).value : [];
  return inner.reduce((sum, node) => sum + countElements(node), 1);
}

export const bufferOf = (bytes: ArrayLike<number>): ArrayBuffer => concat(bytes).buffer;
export const encode = (value: unknown): Uint8Array<ArrayBuffer> =>
  new Uint8Array(AsnConvert.serialize(value));

/**
 * Gives undefined unless the bytes are one value of the type. The library passes over fields that a
 * type does not have; unless `isExtensible`, this does not.
 */
export function decode<Value>(bytes: Uint8Array, type: Type<Value>, isExtensible = false): Value | undefined {
  // Streaming writers cut a long string into pieces of 1000 bytes or more, each of which is a node.
  const limits = { maxContentLength: bytes.length, maxNodes: 10_000 + (bytes.length >> 9) };
  const berOptions = { parseEmbedded: false, copyInput: false, ...limits };
  // The library would copy a view, and leave the copy unwiped.
  const input = bytes.length === bytes.buffer.byteLength ? (bytes.buffer as ArrayBuffer) : bufferOf(bytes);
  try {
    const { root } = AsnParser.parse(input, Tree, { berOptions });
    if (root.valueBeforeDecodeView.length !== bytes.length) return undefined;
    const count = countElements(root);
    const value = AsnParser.fromASN(root, type, { berOptions }) as Value;
    return isExtensible || countElements(AsnSerializer.toASN(value)) === count ? value : undefined;
  } catch {
    // The library throws plain errors for every kind of malformed input.
    return undefined;
  }
}

function piecesOf({ idBlock, valueBlock }: Node): Uint8Array[] {
  if (idBlock.tagClass !== 1 || idBlock.tagNumber !== OCTET_STRING) throw new TypeError('no OCTET STRING');
  if (idBlock.isConstructed) return (valueBlock as { value: Node[] }).value.flatMap(piecesOf);
  return [(valueBlock as { valueHexView: Uint8Array }).valueHexView];
}

/** An OCTET STRING that BER may have cut into pieces, which the packages' own type refuses. */
export class JoinedOctets extends Tree {
  declare bytes: Uint8Array;

  override fromASN(root: Node): this {
    const pieces = piecesOf(root);
    this.bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    for (const piece of pieces) {
      this.bytes.set(piece, at);
      at += piece.length;
    }
    return super.fromASN(root);
  }
}

/** Declares a SEQUENCE that the packages do not have, by its fields in order. */
export function sequence<Value extends object>(
  fields: { readonly [Name in keyof Value]-?: Parameters<typeof AsnProp>[0] },
): new (
  value?: Value,
) => Value {
  class Sequence {
    constructor(value?: Value) {
      Object.assign(this, value);
    }
  }
  for (const name in fields) AsnProp(fields[name])(Sequence.prototype, name);
  return Sequence as new (
    value?: Value,
  ) => Value;
}

/** RFC 9708, RFC 9802 and RFC 9909 all leave the parameters out. */
export const algorithmOf = (oid: string): AlgorithmIdentifier => new AlgorithmIdentifier({ algorithm: oid });

export function spkiOf({ oid, key }: AlgorithmKey): SubjectPublicKeyInfo {
  return new SubjectPublicKeyInfo({ algorithm: algorithmOf(oid), subjectPublicKey: bufferOf(key) });
}

export const encodeSpki = (key: AlgorithmKey): Uint8Array => encode(spkiOf(key));
