// What a public file holds. Nothing here verifies a release.

import { takeOptions } from '../base/arguments.js';
import { toHex } from '../base/bytes.js';
import type { LeafsignError } from '../base/errors.js';
import type { Runtime } from '../runtime/runtime.js';
import { describe, findScheme } from '../schemes/catalogue.js';
import type { Description } from '../schemes/profile.js';
import type { KeyReading } from '../trust/forms/foreign-key.js';
import { type Keyring, readKeyring } from '../trust/keyring.js';
import type { Revocation } from '../trust/keyring-blocks.js';
import { openName, readOnlyKey } from '../trust/one-key.js';
import type { PublicKey } from '../trust/public-key.js';
import { RevokedKeys } from '../trust/revoked.js';
import { isBareSignature, signatureLength } from '../trust/signature-file.js';
import { signerOf } from '../trust/signers.js';
import { TrustedKeys } from '../trust/trust.js';
import { type InspectedContainer, inspectContainer, x509FactsOf } from './foreign/inspect.js';
import { containerOf } from './identify.js';
import { decodeList, type ListedFile, readManifest } from './manifest/manifest-file.js';
import { kindOf, signaturesOf } from './signatures.js';
import { decodeRelease, type ReleaseStatement } from './statement/release-statement.js';
import type { X509Facts } from './x509/facts.js';

export interface InspectedSignature extends ReleaseStatement {
  readonly type: 'signature';
  readonly verified: false;
  readonly signatureBytes: number;
  /** The keys that it claims to be by. */
  readonly keyIds: readonly string[];
  /** The file goes on, with the image. */
  readonly embedded?: true;
}

export interface InspectedManifest extends Omit<InspectedSignature, 'type'> {
  readonly type: 'manifest';
  readonly files: readonly ListedFile[];
}

/** What depends on the lower levels of an HSS key is absent where its form leaves them open. */
export interface InspectedKey
  extends Partial<Pick<Description, 'capacity' | 'signatureBytes'>>,
    Pick<Description, 'kind' | 'forwardSecure' | 'security'> {
  readonly type: 'public-key';
  readonly keyId?: string;
  readonly scheme: string;
  /** In hexadecimal. */
  readonly publicKey: string;
  /** What the certificate claims, if the key is in one. */
  readonly certificate?: X509Facts;
}

export interface InspectedKeyring {
  readonly type: 'keyring';
  readonly keys: readonly { keyId: string; scheme: string; revoked: boolean }[];
  readonly rotations: readonly { from: string; to: string; scheme: string; time: Date; followed: boolean }[];
  readonly revocations: readonly Revocation[];
  /** Every key that it names, whether it trusts it or not. */
  readonly named: readonly PublicKey[];
  /** Why nothing can be verified under it, such as two successors to one key. */
  readonly failure?: LeafsignError;
}

export type Inspection =
  InspectedSignature | InspectedManifest | InspectedKey | InspectedKeyring | InspectedContainer;

export type Inspect = (file: string | Uint8Array, options?: KeyReading) => Promise<Inspection>;

function inspectSigned(file: string | Uint8Array): InspectedSignature | InspectedManifest {
  const manifest = kindOf(file) === 'manifest' ? readManifest(file) : undefined;
  const all = manifest?.signatures ?? signaturesOf(file);
  const claims = decodeRelease(all[0].statement, manifest ? 'manifest' : 'release');
  const found = {
    verified: false,
    ...claims,
    signatureBytes: all[0].signature.length,
    keyIds: all.map(signerOf),
  } as const;
  if (manifest)
    return {
      type: 'manifest',
      ...found,
      files: decodeList(manifest.list, claims.sha512 ? 'sha512' : 'sha256'),
    };
  return {
    type: 'signature',
    ...found,
    ...(isBareSignature(file) && signatureLength(file) !== file.length && { embedded: true }),
  };
}

async function inspectKeyring(runtime: Runtime, keyring: Keyring): Promise<InspectedKeyring> {
  const { keys, rotations, revocations } = keyring;
  const named = [...keys, ...rotations.map(({ successor }) => successor)];
  const outcome = await TrustedKeys.of(runtime, keyring).catch((error: LeafsignError) => error);
  const trust = outcome instanceof TrustedKeys ? outcome : undefined;
  const followed = new Map(trust?.all().map((key) => [key.id, trust.successorOf(key)?.id]));
  const revoked = new RevokedKeys(runtime, revocations, named);
  return {
    type: 'keyring',
    keys: keys.map((key) => ({
      keyId: key.id,
      scheme: key.scheme,
      revoked: revoked.from(key) !== undefined,
    })),
    rotations: rotations.map(({ keyId, successor: { id, scheme }, time }) => ({
      ...{ from: keyId, to: id, scheme, time },
      followed: followed.get(keyId) === id,
    })),
    ...{ revocations, named },
    ...(!trust && { failure: outcome as LeafsignError }),
  };
}

export async function inspectOn(
  runtime: Runtime,
  file: string | Uint8Array,
  given?: KeyReading,
  stray?: unknown[],
): Promise<Inspection> {
  const reading = takeOptions('inspect', given, { scheme: true, onWarning: true }, stray);
  // With a scheme, the file is a key, whose bare bytes can start like anything.
  const container = containerOf(file) && reading.scheme === undefined && (await inspectContainer(file));
  if (container) return container;
  if (kindOf(file)) return inspectSigned(file);
  const keyring = await readKeyring(runtime, file, reading);
  const [key, ...others] = keyring.keys;
  if (!key || others.length || keyring.rotations.length || keyring.revocations.length)
    return inspectKeyring(runtime, keyring);
  if (!key.isPartlyNamed) await readOnlyKey(runtime, key, reading);
  const { kind, forwardSecure, capacity, signatureBytes, security } = describe(findScheme(key.scheme));
  const identity = key.isPartlyNamed ? { scheme: openName(key) } : { keyId: key.id, scheme: key.scheme };
  const sizes = key.isPartlyNamed ? {} : { ...(capacity && { capacity }), signatureBytes };
  const certificate = await x509FactsOf(file);
  return {
    type: 'public-key',
    ...identity,
    publicKey: toHex(key.bytes),
    kind,
    forwardSecure,
    ...sizes,
    security,
    ...(certificate && { certificate }),
  };
}
