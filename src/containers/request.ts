// What the bytes to be signed say, for whoever must approve them.
import { concat, requireBytes } from '../base/bytes.js';
import { invalid, LeafsignError } from '../base/errors.js';
import { decodeRotationStatement, formatRotation } from '../trust/keyring-blocks.js';
import { formatSignatures } from '../trust/signature-file.js';
import { typeOf } from '../trust/statement.js';
import { type Request, type Row, timeText } from './request-rows.js';
import { decodeRelease, type ReleaseStatement } from './statement/release-statement.js';

export const MAX_REQUEST_BYTES = 1 << 16;

export type { Request, Row };

/** What is absent is shown too, since a release with no board is good for any. */
function statementRows(facts: ReleaseStatement, content: Row): Row[] {
  const text = (value: string | undefined): string => (value === undefined ? 'none' : JSON.stringify(value));
  return [
    ['Key id', facts.keyId],
    ['Time', timeText(facts.time)],
    ['Board', text(facts.board)],
    ['Role', text(facts.role)],
    ['Release', text(facts.release)],
    ['Counter', facts.counter ?? 'none'],
    content,
    facts.sha512 ? ['SHA-512', facts.sha512] : ['SHA-256', facts.sha256 as string],
  ];
}

function describeStatement(statement: Uint8Array): Request | undefined {
  const type = typeOf(statement);
  if (type === 'rotation') {
    const { keyId, time, successor } = decodeRotationStatement(statement);
    return {
      ...{ type, keyId, time, summary: 'A rotation: whoever trusts this key will trust its successor too' },
      rows: [
        ['Key id', keyId],
        ['Time', timeText(time)],
        ['Successor', `${successor.id} ${successor.scheme}`],
      ],
      pack: (signature) => formatRotation({ statement, signature }),
    };
  }
  if (type !== 'release' && type !== 'manifest') return undefined;
  const facts = decodeRelease(statement, type);
  const { keyId, time, size, reading } = facts;
  if (type === 'manifest') {
    const summary = 'A manifest: every file in the list with this digest will be good to flash';
    return { type, keyId, time, summary, rows: statementRows(facts, ['List of files', `${size} bytes`]) };
  }
  return {
    ...{ type, keyId, time, summary: 'A release: the firmware with this digest will be good to flash' },
    rows: statementRows(facts, [
      'Firmware',
      `${size} bytes${reading === 'bytes' ? '' : ', as an address map'}`,
    ]),
    pack: (signature) => formatSignatures([{ statement, signature }]),
  };
}

const [SEQUENCE, SET] = [0x30, 0x31];
/** A bare digest can start with any tag, but is shorter than these. */
const isDer = (request: Uint8Array, tag: number): boolean => request[0] === tag && request.length > 64;

/** Each gives undefined for bytes that are not its container's. */
const READERS: readonly ((request: Uint8Array) => Request | undefined | Promise<Request | undefined>)[] = [
  describeStatement,
  async (request) =>
    isDer(request, SET) ? (await import('./foreign/requests.js')).describeCms(request) : undefined,
  async (request) =>
    isDer(request, SEQUENCE) ? (await import('./foreign/requests.js')).describeX509(request) : undefined,
];

/** Undefined for bytes that say nothing, such as a bare digest. */
export async function readRequest(given: Uint8Array): Promise<Request | undefined> {
  const request = concat(requireBytes(given, 'the request'));
  try {
    for (const read of READERS) {
      const found = await read(request);
      if (found) return found;
    }
    return undefined;
  } catch (error) {
    if (!(error instanceof LeafsignError)) throw error;
    invalid(`the request cannot be read: ${error.message}`);
  }
}

/** Throws unless all of the request can be shown. */
export async function describeRequest(request: Uint8Array): Promise<Request> {
  return (
    (await readRequest(request)) ??
    invalid(
      'this is not a request that leafsign can show, so it will not be approved; `leafsign prepare` writes those, and a bare digest needs `sign --raw`',
    )
  );
}
