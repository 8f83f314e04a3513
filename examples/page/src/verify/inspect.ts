// What a file claims, as rows. The library loads the ASN.1 code only for a file that needs it.
import { inspect } from 'leafsign';
import { inPageWords } from '../common/failure.js';
import { count, sentence, utcTime, visible } from '../common/text.js';
import { smallFile } from './check.js';
import { formOf } from './sort-files.js';

export type Row = readonly [label: string, value: string];

const TYPES: Record<string, string> = {
  signature: 'A release signature',
  manifest: 'A manifest',
  'public-key': 'A public key',
  keyring: 'A keyring',
  cms: 'A CMS signature',
  wolfboot: 'A wolfBoot image',
  mcuboot: 'An MCUboot image',
  'certificate-request': 'A certificate request',
};
/** Where a field's own name does not read as words. */
const LABELS: Record<string, string> = {
  sha256: 'SHA-256',
  sha512: 'SHA-512',
  isCa: 'May issue',
  isDelta: 'A patch',
  signatureTlv: 'Signature TLV',
  forwardSecure: 'Forward-secure',
};
/** These repeat other fields. */
const LEFT_OUT = ['type', 'verified', 'named', 'subjectKey', 'keyIds'];
/** In a manifest these are about its list of files, and would pass for a file's. */
const OF_THE_LIST = { reading: undefined, size: undefined, sha256: undefined, sha512: undefined };
const MOST_ITEMS = 20;

const wordsOf = (name: string): string =>
  LABELS[name] ??
  name
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase());

function textOf(value: unknown): string {
  if (value instanceof Date) return utcTime(value);
  if (value instanceof Error) return sentence(inPageWords(value.message));
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  return typeof value === 'bigint' ? count(value) : visible(String(value));
}

const isRecord = (value: unknown): value is object => Object.getPrototypeOf(value ?? 0) === Object.prototype;

function rowsOf(record: object): Row[] {
  return Object.entries(record).flatMap(([name, value]): Row[] => {
    if (LEFT_OUT.includes(name) || value === undefined || value.length === 0) return [];
    if (isRecord(value)) return rowsOf(value).filter(([label]) => label !== 'Kind');
    if (!Array.isArray(value) || !isRecord(value[0])) return [[wordsOf(name), textOf(value)]];
    const rows = value.slice(0, MOST_ITEMS).map(
      (item, i): Row => [
        `${wordsOf(name).replace(/s$/, '')} ${i + 1}`,
        rowsOf(item)
          .map(([label, text]) => `${label}: ${text}`)
          .join('\n'),
      ],
    );
    return value.length > MOST_ITEMS ? [...rows, [wordsOf(name), `${count(value.length)} in all`]] : rows;
  });
}

/** `scheme` is for a key that does not name its own. */
export async function describeFile(file: File, scheme: string | undefined): Promise<Row[]> {
  const bytes = await smallFile(file);
  const read = (options: { scheme?: string }) => inspect(bytes, { ...options, onWarning() {} });
  const found = await read({}).catch(async (error) => {
    if (scheme === undefined || (await formOf(file))) throw error;
    return read({ scheme });
  });
  const type = 'certificate' in found ? 'A certificate' : (TYPES[found.type] ?? found.type);
  const signers: Row[] =
    'keyIds' in found && found.keyIds.length > 1 ? [['Signers', found.keyIds.join('\n')]] : [];
  return [['File', type], ...rowsOf({ ...found, ...(found.type === 'manifest' && OF_THE_LIST) }), ...signers];
}
