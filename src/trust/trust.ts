// Which keys a keyring trusts, once its rotations are followed and its revocations applied.
import { invalid, LeafsignError, refuseKey } from '../base/errors.js';
import { factsOf, type Runtime } from '../runtime/runtime.js';
import { beginVerifying, type Verifier } from '../runtime/verify.js';
import type { GivenKey, KeyReading } from './forms/foreign-key.js';
import { type Keyring, keysNamedIn, readKeyring, type Trust } from './keyring.js';
import type { Rotation } from './keyring-blocks.js';
import { type PublicKey, publicKeyFrom } from './public-key.js';
import { identityOf, indexOf, RevokedKeys } from './revoked.js';
import type { SignedStatement } from './signature-file.js';

export interface TrustInput extends Pick<KeyReading, 'scheme'> {
  readonly trust: Trust;
  /** Keyrings from a source that is not trusted. Their rotations and revocations count; their keys don't. */
  readonly rotations?: Trust | undefined;
}

export const TRUST_OPTIONS = { trust: true, rotations: true, scheme: true } as const;

/** The scheme is the trusted key's. */
export async function isSignedBy(
  verifier: Verifier,
  key: PublicKey,
  signed: SignedStatement,
): Promise<boolean> {
  const { statement, signature } = signed;
  const { checkClassical } = verifier.findScheme(key.scheme);
  if (checkClassical) return checkClassical(key.bytes, statement, signature);
  const running = await beginVerifying(verifier, { scheme: key.scheme, publicKey: key.bytes, signature });
  running.update(statement);
  return running.finish();
}

/** A key under each name that these signatures complete, or as it is if its name is whole. */
export function completed(runtime: Runtime, key: GivenKey, signatures: readonly Uint8Array[]): GivenKey[] {
  if (!key.isPartlyNamed) return [key];
  const names = signatures.flatMap(
    (signature) => factsOf(runtime, key.scheme)?.complete?.(key.scheme, signature) ?? [],
  );
  return [...new Set(names)].map((name) => ({ ...key, ...publicKeyFrom(name, key.bytes) }));
}

export class TrustedKeys {
  readonly #keys = new Map<string, GivenKey>();
  readonly #predecessors = new Map<string, GivenKey>();
  /** By the identity of the key that signed. */
  readonly #successors = new Map<string, PublicKey>();
  /** Joins the identities of keys that a rotation connects, in trees. */
  readonly #kin = new Map<string, string>();
  /** Why a key that some rotation names is not trusted after all. */
  readonly #cutOff = new Map<string, LeafsignError>();

  private constructor(
    private readonly runtime: Runtime,
    readonly revoked: RevokedKeys,
  ) {}

  /** Every key that is reached, revoked or not. */
  all(): GivenKey[] {
    return [...this.#keys.values()];
  }

  successorOf(key: PublicKey): PublicKey | undefined {
    return this.#successors.get(identityOf(key));
  }

  /** The same for a key under any name, and for its predecessors and successors: they are one signer. */
  lineageOf(key: PublicKey): string {
    let root = identityOf(key);
    for (let above = this.#kin.get(root); above; above = this.#kin.get(root)) root = above;
    return root;
  }

  /** The keys whose rotations led to this one, from the one that is trusted directly. */
  ancestors(key: PublicKey): PublicKey[] {
    const keys: PublicKey[] = [];
    for (let at = this.#predecessors.get(key.id); at; at = this.#predecessors.get(at.id)) keys.push(at);
    return keys.reverse();
  }

  /** Throws unless the key is trusted, at least for some indices. */
  find(keyId: string): GivenKey {
    const key = this.#keys.get(keyId);
    if (this.revoked.coversId(keyId) || (key && this.revoked.from(key) === 0))
      throw new LeafsignError('KEY_REVOKED', `the key ${keyId} is revoked`);
    if (key) return key;
    throw (
      this.#cutOff.get(keyId) ??
      new LeafsignError('UNKNOWN_KEY', `the signature names the key ${keyId}, which is not trusted`)
    );
  }

  /** The index in a signature means nothing until the signature has verified. */
  refuseRevoked(key: GivenKey, signature: Uint8Array): void {
    if (!this.revoked.covers(key, signature)) return;
    const from = indexOf(this.runtime, key, signature) !== undefined && this.revoked.from(key);
    const part = from ? ` from index ${from} on, which covers this signature` : '';
    throw new LeafsignError('KEY_REVOKED', `the key ${key.id} is revoked${part}`);
  }

  async #follow(key: GivenKey, rotation: Rotation): Promise<unknown> {
    const { successor } = rotation;
    const [from, to] = [this.lineageOf(key), this.lineageOf(successor)];
    if (from !== to) this.#kin.set(to, from);
    // Ignoring a rotation is safe even if the index that it claims is false.
    if (this.revoked.covers(key, rotation.signature)) {
      const reason = `the rotation from the key ${key.id} is void, as that key is revoked`;
      return this.#cutOff.set(successor.id, new LeafsignError('KEY_REVOKED', reason));
    }
    try {
      // Whoever can forge a classical signature must not gain a hash-based key by it.
      if (
        this.runtime.findScheme(key.scheme).isClassical &&
        !this.runtime.findScheme(successor.scheme).isClassical
      )
        return;
      if (!(await isSignedBy(this.runtime, key, rotation)))
        refuseKey(`the keyring's rotation from the key ${key.id} is damaged or forged`);
    } catch (error) {
      // An entry for one family can still use the rest of a mixed keyring.
      if ((error as LeafsignError).code !== 'UNKNOWN_SCHEME') throw error;
      return this.#cutOff.set(successor.id, error as LeafsignError);
    }
    const rival = this.successorOf(key) ?? successor;
    if (rival.id !== successor.id) {
      throw new LeafsignError(
        'KEYRING_CONFLICT',
        `the key ${key.id} has signed two successors, ${rival.id} and ${successor.id}, so it may be stolen; revoke it in a trusted keyring, and trust the right one directly`,
      );
    }
    this.#successors.set(identityOf(key), successor);
    if (!this.#keys.has(successor.id)) this.#predecessors.set(successor.id, key);
    return this.#keys.has(successor.id) || this.#keys.set(successor.id, successor);
  }

  /** `signatures` are the raw ones that will be checked, which complete the names of keys that need it. */
  static async of(
    runtime: Runtime,
    keyring: Keyring,
    signatures: readonly Uint8Array[] = [],
  ): Promise<TrustedKeys> {
    const { rotations, revocations } = keyring;
    const evidence = [...signatures, ...rotations.map(({ signature }) => signature)];
    const keys = keyring.keys.flatMap((key) => completed(runtime, key, evidence));
    if (signatures.length && keyring.keys.length && !keys.length)
      throw new LeafsignError(
        'MALFORMED_SIGNATURE',
        'the signature does not have the levels of this HSS key',
      );
    const trust = new TrustedKeys(
      runtime,
      new RevokedKeys(runtime, revocations, keysNamedIn({ ...keyring, keys })),
    );
    for (const key of keys) if (!key.isPartlyNamed || !trust.#keys.has(key.id)) trust.#keys.set(key.id, key);
    const signedBy = new Map<string, Rotation[]>(rotations.map(({ keyId }) => [keyId, []]));
    for (const rotation of rotations) signedBy.get(rotation.keyId)?.push(rotation);
    // A Map's iterator also visits what is added meanwhile, and each key once, so cycles end.
    for (const key of trust.#keys.values())
      for (const rotation of signedBy.get(key.id) ?? []) await trust.#follow(key, rotation);
    for (const [id, reason] of trust.#cutOff)
      for (const { successor } of signedBy.get(id) ?? []) trust.#cutOff.set(successor.id, reason);
    return trust;
  }
}

/** Reads the keys at once, and follows them when it is known which signatures will be checked. */
export function readTrust(
  runtime: Runtime,
  { trust, rotations = [], scheme }: TrustInput,
  onWarning: (message: string) => void,
): (signatures: readonly Uint8Array[]) => Promise<TrustedKeys> {
  const reading = Promise.all([
    readKeyring(runtime, trust, { scheme, onWarning }),
    readKeyring(runtime, rotations),
  ]);
  reading.catch(() => {});
  return async (signatures) => {
    const [own, foreign] = await reading;
    const keyring = { ...own, rotations: [...own.rotations, ...foreign.rotations] };
    const wanted = scheme === undefined ? undefined : runtime.findScheme(scheme).name;
    if (wanted && !keysNamedIn(keyring).some((key) => key.scheme === wanted))
      invalid(`no trusted key has the scheme ${wanted}`);
    // Anyone can write a revocation, so an untrusted one must not settle a conflict: that is found without it.
    const keys = await TrustedKeys.of(runtime, keyring, signatures);
    if (!foreign.revocations.length) return keys;
    const revocations = [...own.revocations, ...foreign.revocations];
    return TrustedKeys.of(runtime, { ...keyring, revocations }, signatures);
  };
}
