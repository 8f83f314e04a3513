// What the formats of other projects share in `verify`.
import type { Requirements } from '../../entries/node.js';
import type { VerifiedSigner } from '../../entries/wolfboot.js';
import type { Rows } from '../container-report.js';
import { fields, notice, type Report } from '../output.js';
import { writeOutput } from '../write.js';

/** These containers always give what they hold, so the library has no `extract` for them. */
export const keysAndPolicy = ({ extract: _, ...rest }: Requirements): Omit<Requirements, 'extract'> => rest;

export interface Verdict {
  readonly heading: string;
  readonly json: VerifiedSigner & {
    readonly file: string;
    readonly format: string;
    readonly attached?: boolean;
  };
  readonly rows: Rows;
  /** What --extract writes, and the files that it must not replace. */
  readonly extraction?: {
    readonly to: string | undefined;
    readonly bytes: Uint8Array;
    readonly inputs: readonly string[];
  };
}

export async function verdictReport({ heading, json, rows, extraction }: Verdict): Promise<Report> {
  const { keyId, scheme, rotatedFrom, warnings } = json;
  const extracted = extraction?.to;
  for (const warning of warnings) notice(warning);
  return {
    stdout:
      extraction && extracted !== undefined
        ? await writeOutput(extracted, { inputs: extraction.inputs }, async () => extraction.bytes)
        : undefined,
    json: { ...json, extracted },
    lines: [
      heading,
      ...fields([
        ['Key id', keyId],
        ['Scheme', scheme],
        ['Rotated from', rotatedFrom.join(', then ') || undefined],
        ...rows,
        ['Extracted to', extracted],
      ]),
    ],
  };
}
