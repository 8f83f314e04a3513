import { type OptionNames, takeOptions } from '../../base/arguments.js';
import { Source } from '../../base/source.js';
import {
  CHECK_OPTIONS,
  type CheckedFirmware,
  type CheckOptions,
  firmwareCheck,
} from '../../image/check-firmware.js';
import type { Firmware } from '../../image/firmware.js';
import type { Runtime } from '../../runtime/runtime.js';
import { POLICY_OPTIONS, type Policy, policyCheck } from '../../trust/policy.js';
import { readSignatures, type Signatures } from '../../trust/signature-file.js';
import { type Signers, type SignersInput, signersCheck } from '../../trust/signers.js';
import { TRUST_OPTIONS } from '../../trust/trust.js';
import { decodeRelease, type ReleaseStatement, type Subject } from './release-statement.js';

/** What every check of a statement takes. */
export interface Requirements extends SignersInput, Policy, CheckOptions {}

export const requirementNames = (): OptionNames<Requirements> => ({
  ...TRUST_OPTIONS,
  ...POLICY_OPTIONS,
  ...CHECK_OPTIONS,
  threshold: true,
});

export interface VerifyFirmwareInput extends Requirements {
  readonly firmware: Firmware;
  /** A `.sig` file, armoured or bare. */
  readonly signature: string | Uint8Array;
}

export interface VerifiedStatement extends ReleaseStatement, Signers {
  /** What was accepted but deserves a look, a sentence each. */
  readonly warnings: readonly string[];
}

export interface VerifiedRelease extends Omit<VerifiedStatement, 'sha256' | 'sha512'>, CheckedFirmware {}

/** Checks a release signature, and throws a LeafsignError unless it is good. */
export type VerifyFirmware = (input: VerifyFirmwareInput) => Promise<VerifiedRelease>;

/** Takes the keys and the policy as they are now, for signatures that may be read later. */
export class StatementCheck {
  readonly #warnings: string[] = [];
  readonly #enforce: ReturnType<typeof policyCheck>;
  readonly #vouch: ReturnType<typeof signersCheck>;
  readonly warn = (message: string): void => void this.#warnings.push(message);

  constructor(
    private readonly runtime: Runtime,
    private readonly requirements: Requirements,
  ) {
    this.#enforce = policyCheck(requirements);
    this.#vouch = signersCheck(runtime, requirements, this.warn);
  }

  async statement(signatures: Signatures, type: Subject): Promise<VerifiedStatement> {
    const [signers, { statement }] = await this.#vouch(signatures);
    const facts = decodeRelease(statement, type);
    this.#enforce(facts);
    return { ...facts, ...signers, warnings: this.#warnings };
  }

  async release(signatures: Signatures, source: Source): Promise<VerifiedRelease> {
    const [claims] = signatures.map(({ statement }) => decodeRelease(statement));
    const check = firmwareCheck(
      this.runtime,
      source,
      claims as ReleaseStatement,
      this.requirements,
      this.warn,
    );
    return { ...(await this.statement(signatures, 'release')), ...(await check()) };
  }
}

export function verifyFirmwareOn(
  runtime: Runtime,
  given: VerifyFirmwareInput,
  stray?: unknown[],
): Promise<VerifiedRelease> {
  const source = new Source(given?.firmware, 'firmware');
  return source.during(async () => {
    const input = takeOptions(
      'verifyFirmware',
      given,
      { ...requirementNames(), firmware: true, signature: true },
      stray,
    );
    return new StatementCheck(runtime, input).release(readSignatures(input.signature), source);
  }, given?.signal);
}
