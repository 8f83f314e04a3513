import type {
  InspectedKey,
  InspectedKeyring,
  InspectedManifest,
  InspectedSignature,
} from '../../entries/node.js';
import {
  containerOf,
  inspect,
  isKeyFile,
  keyStatus,
  MAX_BOOT_IMAGE_BYTES,
  MAX_MANIFEST_BYTES,
} from '../../entries/node.js';
import { type Define, examples, onRun } from '../command.js';
import { containerReport, x509Rows } from '../container-report.js';
import { naming, readFront, shownName } from '../io.js';
import { keyReport } from '../key-report.js';
import { fields, notice, type Report } from '../output.js';
import { invalid } from '../refuse.js';
import { firmwareRows, releaseRows, timeText } from '../release-report.js';

/** leafsign's own files that would otherwise be taken for bare key bytes. */
const OTHER_FILES = [
  ['\x89LEAFSIG', 'a request, which `leafsign approve` shows before it asks'],
  ['\x89LST', "the tree of a board's key, for `leafsign device import-tree`"],
  ['\x89LSC', "the cache of a key's public nodes; inspect the key beside it"],
] as const;

function signedReport(json: InspectedSignature | InspectedManifest): Report {
  const kind =
    json.type === 'manifest'
      ? 'Manifest'
      : json.embedded
        ? 'Update with an embedded signature'
        : 'Release signature';
  const rows = fields([
    ...releaseRows(json),
    ...json.keyIds.slice(1).map((id) => ['Also by key', id] as const),
    ...(json.type === 'manifest' ? [] : firmwareRows(json)),
    ['Signature', `${json.signatureBytes} bytes`],
  ]);
  const files =
    json.type === 'manifest'
      ? json.files.map(({ name, size, sha256, sha512 }) => `${sha512 ?? sha256}  ${name}, ${size} bytes`)
      : [];
  return {
    json,
    lines: [
      `${kind}, NOT VERIFIED: these are only its claims until \`leafsign verify\` accepts it`,
      ...rows,
      ...files,
    ],
  };
}

function publicKeyReport(json: InspectedKey): Report {
  const { keyId, scheme, kind, forwardSecure, signatureBytes } = json;
  const rows = fields([
    ['Key id', keyId ?? 'depends on the lower levels, which --scheme gives'],
    ['Scheme', `${scheme} (${kind}${forwardSecure ? ', forward-secure' : ''})`],
    [
      'Size',
      `${json.publicKey.length / 2} bytes${signatureBytes ? `, with signatures of ${signatureBytes}` : ''}`,
    ],
    ['Signatures', json.capacity],
    ['Security', json.security],
  ]);
  const claims = json.certificate
    ? ['In a certificate, NOT VERIFIED', ...fields(x509Rows(json.certificate))]
    : [];
  return { json, lines: ['Public key', ...rows, ...claims] };
}

function keyringReport({ failure, named: _, ...json }: InspectedKeyring): Report {
  const rows: (readonly [string, string])[] = [
    ...json.keys.map(
      (key) => ['Key', `${key.keyId} ${key.scheme}${key.revoked ? ', see its revocation' : ''}`] as const,
    ),
    ...json.rotations.map(({ from, to, scheme, followed }) => {
      const verdict = followed ? 'verified' : 'NOT FOLLOWED from any key here';
      return ['Rotation', `${from} to ${to} ${scheme}, ${verdict}`] as const;
    }),
    ...json.revocations.map(({ keyId, fromIndex, time }) => {
      const extent = fromIndex ? `from index ${fromIndex}` : 'outright';
      return ['Revocation', `${keyId} ${extent}, made ${timeText(time)}`] as const;
    }),
  ];
  return {
    json,
    lines: ['Keyring', ...rows.map(([label, text]) => `${`${label}:`.padEnd(12)}${text}`)],
    failure,
  };
}

async function inspectFile(file: string, { scheme }: { readonly scheme?: string }): Promise<Report> {
  // An update can be of any size, and all that it claims is at its start.
  const bytes = await readFront(file, (start) =>
    containerOf(start) ? MAX_BOOT_IMAGE_BYTES : MAX_MANIFEST_BYTES,
  );
  if (isKeyFile(bytes)) {
    bytes.fill(0);
    if (file === '-') invalid('give a private key by its path, not on standard input');
    const { json, lines } = keyReport(await keyStatus(file));
    return { json: { type: 'private-key', ...json }, lines: ['Private key', ...lines] };
  }
  const start = Buffer.from(bytes.subarray(0, 8)).toString('latin1');
  const [, what] = OTHER_FILES.find(([magic]) => start.startsWith(magic)) ?? [];
  if (what && scheme === undefined) invalid(`${shownName(file)} is ${what}`);
  const found = await naming(file, () => inspect(bytes, { scheme, onWarning: notice }));
  if (found.type === 'signature' || found.type === 'manifest') return signedReport(found);
  if (found.type === 'keyring') return keyringReport(found);
  return found.type === 'public-key' ? publicKeyReport(found) : containerReport(found);
}

export const define: Define = (program) => {
  const command = program
    .command('inspect <file>')
    .description(
      'show what a signature, manifest, signed image, certificate, public key, keyring or key file holds',
    )
    .option('--scheme <scheme>', 'for bare key bytes, or to name the lower levels of an HSS key');
  examples(command, 'inspect app.bin.sig');
  onRun(command, inspectFile);
};
