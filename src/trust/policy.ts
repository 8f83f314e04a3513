import { requireCounter } from '../base/arguments.js';
import { type ErrorCode, invalid, LeafsignError } from '../base/errors.js';

/** What is asked for here fails on a release that does not state it. */
export interface Policy {
  /** The release must name exactly this board. */
  readonly board?: string | undefined;
  /** The release must have exactly this role. */
  readonly role?: string | undefined;
  /** The release must have exactly this name. */
  readonly release?: string | undefined;
  /** The release must have a counter, and at least this one. */
  readonly minCounter?: number | undefined;
}

export const POLICY_OPTIONS = { board: true, role: true, release: true, minCounter: true } as const;

const NAMES = { board: 'WRONG_BOARD', role: 'WRONG_ROLE', release: 'WRONG_RELEASE' } satisfies Record<
  string,
  ErrorCode
>;
type Name = keyof typeof NAMES;

/** What a key has signed. */
export type Claims = { readonly [Field in Name]?: string | undefined } & {
  readonly counter?: number | undefined;
};

/** Refuses a policy that is not one, and gives the check of a release against it. */
export function policyCheck(policy: Policy): (claims: Claims) => void {
  const { minCounter } = policy;
  const names = (Object.keys(NAMES) as Name[]).filter((name) => policy[name] !== undefined);
  requireCounter('minCounter', minCounter);
  for (const name of names) if (typeof policy[name] !== 'string') invalid(`${name} must be text`);
  return (claims) => {
    const refuse = (code: ErrorCode, name: Name | 'counter', required: string): never => {
      const signed =
        claims[name] === undefined ? `no ${name}` : `the ${name} ${JSON.stringify(claims[name])}`;
      throw new LeafsignError(code, `the signature names ${signed}, but ${required} is required`);
    };
    for (const name of names)
      if (claims[name] !== policy[name]) refuse(NAMES[name], name, JSON.stringify(policy[name]));
    if (minCounter !== undefined && (claims.counter ?? -1) < minCounter)
      refuse('COUNTER_TOO_LOW', 'counter', `at least ${minCounter}`);
  };
}
