import { type Failure, failureOf } from '../common/failure.js';
import { optionalName, optionalNumber } from '../common/fields.js';
import { Store } from '../common/store.js';
import { sentence } from '../common/text.js';
import { inBackground, type Outcome } from './background.js';
import type { Demands } from './check.js';
import { type GivenFiles, NO_FILES, withFiles } from './given-files.js';
import type { Row } from './inspect.js';
import type { Result } from './pairing.js';
import { loadSample, type Sample } from './sample.js';
import { holdsFirmware, type Role } from './sort-files.js';

const NO_FIELDS = { board: '', role: '', release: '', counter: '', threshold: '', scheme: '' };
export type Fields = typeof NO_FIELDS;

/** Always about the files and fields beside it: whatever changes them replaces this in the same step. */
export type Finding =
  | { readonly is: 'waiting' | 'sorting' }
  | { readonly is: 'checking'; readonly fraction?: number }
  | { readonly is: 'failed'; readonly failure: Failure }
  | { readonly is: 'done'; readonly results: readonly Result[]; readonly demands: Demands };

export interface VerifyState {
  readonly files: GivenFiles;
  readonly fields: Fields;
  readonly finding: Finding;
  readonly sample?: Sample;
  readonly inspected?: { readonly file: File; readonly outcome?: Outcome<readonly Row[]> } | undefined;
}

export const verifying = new Store<VerifyState>({
  files: NO_FILES,
  fields: NO_FIELDS,
  finding: { is: 'waiting' },
});

/** Ends at the user's next change, along with all that was begun for the last one. */
let turn = new AbortController();
let sorting = Promise.resolve();
let unsorted = 0;

function nextTurn(): AbortSignal {
  turn.abort();
  turn = new AbortController();
  return turn.signal;
}

export function missingFrom({ firmware, signature, trust, forms }: GivenFiles): Role[] {
  const has = {
    firmware: firmware.length || signature.some((file) => forms.get(file) === 'cms'),
    signature: signature.length || firmware.some((file) => holdsFirmware(forms.get(file))),
    trust: trust.length,
  };
  return (Object.keys(has) as Role[]).filter((role) => !has[role]);
}

function demandsOf({ trust, replaced }: GivenFiles, fields: Fields): Demands {
  return {
    ...{ trust, rotations: replaced },
    board: optionalName('board', fields.board),
    role: optionalName('role', fields.role),
    release: optionalName('release', fields.release),
    minCounter: optionalNumber('counter', fields.counter),
    threshold: optionalNumber('number of signers', fields.threshold, 1),
    scheme: optionalName('scheme', fields.scheme),
  };
}

async function check(change: Partial<VerifyState>): Promise<void> {
  const { files, fields } = { ...verifying.state, ...change };
  const show = (finding: Finding): void => verifying.update({ finding });
  verifying.update({ ...change, inspected: undefined, finding: { is: unsorted ? 'sorting' : 'waiting' } });
  if (unsorted || files.unsure.length || files.inTwoSlots || missingFrom(files).length) return;
  try {
    const demands = demandsOf(files, fields);
    show({ is: 'checking' });
    const outcome = await inBackground('verifyAll', [files.firmware, files.signature, demands], {
      signal: turn.signal,
      onProgress: (fraction) => show({ is: 'checking', fraction }),
    });
    show('value' in outcome ? { is: 'done', results: outcome.value, demands } : { is: 'failed', ...outcome });
  } catch (error) {
    show({ is: 'failed', failure: failureOf(error) });
  }
}

/** Changes take turns, so that a slow file can't undo a later choice. */
export function changeFiles(change: (files: GivenFiles) => GivenFiles | Promise<GivenFiles>): void {
  nextTurn();
  unsorted++;
  void check({});
  sorting = sorting.then(async () => {
    const files = await change(verifying.state.files);
    unsorted--;
    void check({ files });
  });
}

export function giveFiles(given: readonly File[], role?: Role): void {
  changeFiles((files) => withFiles(files, given, role));
}

export function setField(name: keyof Fields, text: string): void {
  nextTurn();
  void check({ fields: { ...verifying.state.fields, [name]: text } });
}

export function clear(): void {
  changeFiles(() => NO_FILES);
  verifying.update({ fields: NO_FIELDS });
}

/** A sample that comes after the user has moved on is dropped. */
export async function showSample(): Promise<void> {
  const { signal } = turn;
  try {
    const sample = await loadSample();
    if (signal.aborted) return;
    verifying.update({ sample });
    giveFiles(sample.files);
  } catch (error) {
    if (!signal.aborted)
      verifying.update({
        files: { ...verifying.state.files, notices: [sentence(failureOf(error).message)] },
      });
  }
}

export async function inspectFile(file: File | undefined): Promise<void> {
  const inspected = file && { file };
  verifying.update({ inspected });
  if (!file) return;
  const outcome = await inBackground('inspect', [file, verifying.state.fields.scheme.trim() || undefined]);
  if (verifying.state.inspected === inspected) verifying.update({ inspected: { file, outcome } });
}
