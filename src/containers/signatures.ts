// The signed statements in a signature file, an update or a manifest.
import { asText } from '../base/armour.js';
import {
  formatSignatures,
  isBareSignature,
  readSignatures,
  type Signatures,
} from '../trust/signature-file.js';
import { formatManifest, readManifest } from './manifest/manifest-file.js';
import { mergeSignatures } from './statement/cosigning.js';
import { splitUpdate } from './statement/embedded.js';

/** What the first of leafsign's own blocks in a file is, by its label, however the text was mangled. */
export function kindOf(file: string | Uint8Array): 'signature' | 'manifest' | undefined {
  if (isBareSignature(file)) return 'signature';
  const [, label] =
    /BEGINLEAFSIGN(SIGNATURE|MANIFEST)/.exec(asText(file.slice(0, 1 << 20)).replace(/[^A-Z]/g, '')) ?? [];
  return label?.toLowerCase() as 'signature' | 'manifest' | undefined;
}

export function signaturesOf(file: string | Uint8Array): Signatures {
  if (isBareSignature(file)) return splitUpdate(file)[0];
  return kindOf(file) === 'manifest' ? readManifest(file).signatures : readSignatures(file);
}

/** Joins signatures that were made apart on the same release, or manifests of the same files. */
export function combineSignatures(first: string | Uint8Array, ...others: (string | Uint8Array)[]): string {
  if (kindOf(first) !== 'manifest')
    return formatSignatures(mergeSignatures([first, ...others].map(readSignatures)));
  const manifests = [first, ...others].map(readManifest);
  return formatManifest({
    list: readManifest(first).list,
    signatures: mergeSignatures(manifests.map(({ signatures }) => signatures)),
  });
}
