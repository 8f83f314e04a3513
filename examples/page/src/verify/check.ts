// One check by the library. The code for another project's container is loaded when one turns up.
import {
  type AddressMap,
  combineSignatures,
  type Policy,
  type VerifiedFile,
  type VerifiedRelease,
  verifyEmbedded,
  verifyFirmware,
  verifyManifest,
  verifyMessage,
} from 'leafsign';
import { bytesOf, refuseToLoad } from '../common/download.js';
import { type Failure, failureOf, PageError } from '../common/failure.js';
import type { Form } from './sort-files.js';

export interface Demands extends Policy {
  readonly trust: readonly File[];
  /** Keyrings whose own keys don't count. */
  readonly rotations?: readonly File[];
  readonly threshold?: number | undefined;
  readonly scheme?: string | undefined;
}

export interface Check {
  readonly form: Form;
  /** For a manifest, by their names in it. Otherwise one at most. */
  readonly firmware: ReadonlyMap<string, File>;
  /** Several are by different signers of the same release. */
  readonly signatures: readonly File[];
}

/** What any container may have said. Each says only some of it. */
export interface Verified extends Partial<Omit<VerifiedRelease, 'keyId' | 'scheme' | 'warnings'>> {
  readonly keyId: string;
  readonly scheme: string;
  readonly warnings: readonly string[];
  readonly files?: readonly VerifiedFile[];
  readonly unchecked?: readonly string[];
}

export type Verdict =
  | { readonly verified: Verified }
  /** `clean` is the image that was signed, when the file is unsafe to flash as it stands. */
  | { readonly failure: Failure; readonly clean?: AddressMap };

export interface Reading {
  readonly extract?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: { readonly fraction?: number }) => void;
}

/** Above the library's own limits: it only keeps a disk image in the wrong slot out of memory. */
export const smallFile = (file: Blob): Promise<Uint8Array> => bytesOf(file, 100 << 20);
const unloaded = (): never => refuseToLoad("the code for this file's format");

export async function joined(signatures: readonly File[]): Promise<string | Uint8Array> {
  const [first = '', ...others] = await Promise.all(signatures.map(smallFile));
  return others.length ? combineSignatures(first, ...others) : first;
}

export async function verify(
  { form, firmware, signatures }: Check,
  demands: Demands,
  reading: Reading,
): Promise<Verified> {
  const { threshold, scheme, trust, rotations = [], ...policy } = demands;
  const keys = {
    scheme,
    trust: await Promise.all(trust.map(smallFile)),
    rotations: await Promise.all(rotations.map(smallFile)),
  };
  const [file] = firmware.values();
  const image = file as File;
  const signature = await joined(signatures);
  const ours = { ...keys, ...policy, ...reading, threshold };
  if (form === 'release') return verifyFirmware({ ...ours, firmware: image, signature });
  if (form === 'embedded') return verifyEmbedded({ ...ours, update: image });
  if (form === 'manifest')
    return verifyManifest({ ...ours, manifest: signature, files: firmware, partial: true });

  if (form === 'raw') {
    if ((threshold ?? 1) > 1 || Object.values(policy).some((value) => value !== undefined))
      throw new PageError(
        'a raw signature has one signer and names no board, role, release or counter, so none can be required',
      );
    return { ...(await verifyMessage({ ...keys, message: image, signature })), size: image.size };
  }
  const theirs = { ...keys, ...policy, threshold };
  if (form === 'cms') {
    const { verifyCms } = await import('leafsign/cms').catch(unloaded);
    const { content, ...verified } = await verifyCms({ ...theirs, signature, content: file });
    return verified;
  }
  const { firmware: inside, ...verified } =
    form === 'wolfboot'
      ? await (await import('leafsign/wolfboot').catch(unloaded)).verifyWolfBoot({ ...theirs, image })
      : await (await import('leafsign/mcuboot').catch(unloaded)).verifyMcuboot({ ...theirs, image });
  return verified;
}

export async function judge(check: Check, demands: Demands, reading: Reading): Promise<Verdict> {
  try {
    return { verified: await verify(check, demands, reading) };
  } catch (error) {
    const failure = failureOf(error);
    if (failure.code !== 'FIRMWARE_UNSAFE' || check.firmware.size !== 1) return { failure };
    const again = await verify(check, demands, { ...reading, extract: true });
    const { segments, startAddress = 0 } = again.files?.[0] ?? again;
    return { failure, ...(segments && { clean: { segments, startAddress } }) };
  }
}
