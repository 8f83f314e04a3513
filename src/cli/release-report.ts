import { inspect, type ListedFile, type ReleaseStatement, type Signers } from '../entries/node.js';

type Rows = [string, string | number | undefined][];

export const timeText = (time: Date): string => time.toISOString().replace('.000', '');

/** What a statement says beside its content, for `fields`. */
export function releaseRows(release: Omit<ReleaseStatement, 'reading' | 'size'>): Rows {
  return [
    ['Key id', release.keyId],
    ['Time', timeText(release.time)],
    ['Board', release.board],
    ['Role', release.role],
    ['Release', release.release],
    ['Counter', release.counter],
  ];
}

export function firmwareRows({ size, reading, sha256, sha512 }: Omit<ListedFile, 'name'>): Rows {
  return [
    ['Firmware', `${size} bytes${reading === 'bytes' ? '' : ', as an address map'}`],
    sha512 ? ['SHA-512', sha512] : ['SHA-256', sha256],
  ];
}

export function signerRows({ keyId, scheme, rotatedFrom, index, signers }: Signers): Rows {
  const others = signers.filter((signer) => signer.keyId !== keyId);
  return [
    ['Scheme', scheme],
    ['Rotated from', rotatedFrom.join(', then ') || undefined],
    ['Index', index],
    ...others.map((other): Rows[number] => ['Also signed by', `${other.keyId} ${other.scheme}`]),
  ];
}

/** A further signer takes the facts from the signature that is there, so it is told what they are. */
export async function claimsLine(signature: Uint8Array): Promise<string> {
  const { board, role, release, counter } = (await inspect(signature)) as Partial<ReleaseStatement>;
  return `The release says ${JSON.stringify({ board, role, release, counter })}`;
}
