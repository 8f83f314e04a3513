import type { Requirements, Signable } from '../../entries/node.js';
import type { Report } from '../output.js';
import type { Content } from '../write.js';

/** What `sign`, `prepare` and `attach` share. Each format says which of these it obeys. */
export interface ContentFlags {
  readonly format?: string;
  readonly board?: string;
  readonly role?: string;
  readonly release?: string;
  readonly counter?: number;
  /** From --time or SOURCE_DATE_EPOCH; for `sign`, otherwise now. */
  readonly time?: Date;
  readonly digest?: 'sha256' | 'sha512';
  readonly bytes?: boolean;
  readonly binary?: boolean;
  readonly embed?: boolean;
  readonly add?: boolean;
  readonly manifest?: string;
  readonly cert?: string;
  readonly attached?: boolean;
  readonly headerSize?: number;
  readonly headerReserved?: boolean;
  readonly partition?: number;
  readonly signatureTlv?: number;
}

/** What `verify` has beside the keys and the policy. */
export interface VerifyFlags {
  readonly format?: string;
  readonly sig?: string;
  readonly embedded?: boolean;
  readonly manifest?: string;
  readonly extract?: string;
  readonly headerSize?: number;
  readonly signatureTlv?: number;
}

export interface Job {
  readonly content: Signable<Content>;
  /** The other files that it has read, which the output must not replace. */
  readonly inputs?: readonly string[];
  /** The most that the output takes beside its signatures. */
  readonly room?: number;
  /** Has the last word on the packed content, just before it is written. */
  finish?(packed: Content): Promise<Content>;
  /** Added to the report once it is signed. */
  readonly lines?: readonly string[];
  /** The same, for what depends on the key. */
  report?(scheme: string): Report;
}

/** A container, as the command sees it. */
export interface Format {
  /** The flags that it obeys, by their names in the two interfaces above. Any other is refused. */
  readonly flags: readonly (keyof ContentFlags | keyof VerifyFlags)[];
  readonly takesManyFiles?: boolean;
  /** Where its output goes without --out. Undefined if --out is needed. */
  defaultOut?(file: string, flags: ContentFlags): string | undefined;
  /** `out` is where the packed content will go, if that is known yet. */
  job(files: readonly [string, ...string[]], flags: ContentFlags, out: string | undefined): Promise<Job>;
  /** A requirement that it cannot check must fail. `keyFiles` are inputs that it must not overwrite. */
  verify(
    files: readonly string[],
    flags: VerifyFlags,
    requirements: Requirements,
    keyFiles: readonly string[],
  ): Promise<Report>;
}
