import { type Board, type BoardKey, signingRefusal } from 'leafsign/device';
import { firmwareRelease, manifestRelease } from 'leafsign/signing';
import { pubFile } from '../board/key.js';
import { connected, type Link, session, use } from '../board/session.js';
import { bytesOf } from '../common/download.js';
import { type Failure, failureOf, PageError } from '../common/failure.js';
import { optionalName, optionalNumber } from '../common/fields.js';
import { Store } from '../common/store.js';
import { inBackground } from '../verify/background.js';
import type { Check, Verdict } from '../verify/check.js';
import { formOf } from '../verify/sort-files.js';

const NO_FIELDS = {
  board: '',
  role: '',
  release: '',
  counter: '',
  bytes: false,
  sha512: false,
  embed: false,
};
export type Fields = typeof NO_FIELDS;

/** Several files get one manifest. `earlier` is another signer's signature, which the new one joins. */
export interface Chosen {
  readonly firmware: readonly File[];
  readonly earlier?: File | undefined;
}

/** A signature that has cost an index, and so is kept until the user has it or lets it go. */
export interface Made {
  readonly chosen: Chosen;
  readonly key: BoardKey;
  readonly file: File;
  readonly check: Check;
  /** On the very files that the user takes away. */
  readonly verdict?: Verdict;
  readonly isSaved: boolean;
  /** It is the last one, and neither the files nor the board's key have changed since. */
  readonly isCurrent: boolean;
}

export interface SignState {
  readonly chosen: Chosen;
  readonly fields: Fields;
  /** Why the last attempt was refused, until anything changes. */
  readonly refusal?: Failure | undefined;
  readonly made: readonly Made[];
}

export const signing = new Store<SignState>({ chosen: { firmware: [] }, fields: NO_FIELDS, made: [] });

const outdated = (): Made[] =>
  signing.state.made.filter(({ isSaved }) => !isSaved).map((made) => ({ ...made, isCurrent: false }));

export function amendMade(file: File, fields: Partial<Made>): void {
  const made = signing.state.made.map((one) => (one.file === file ? { ...one, ...fields } : one));
  signing.update({ made });
}

export function discard(file: File): void {
  signing.update({ made: signing.state.made.filter((one) => one.file !== file) });
}

export function setFields(fields: Partial<Fields>): void {
  signing.update({ fields: { ...signing.state.fields, ...fields }, refusal: undefined });
}

export async function chooseFirmware(files: readonly File[]): Promise<void> {
  const chosen = { firmware: files };
  signing.update({ chosen, refusal: undefined, made: outdated() });
  if (files.length < 2) return;
  const forms = await Promise.all(files.map((file) => formOf(file).catch(() => undefined)));
  const earlier =
    files[forms.indexOf(files.length === 2 ? 'release' : 'manifest')] ?? files[forms.indexOf('manifest')];
  if (earlier && signing.state.chosen === chosen)
    signing.update({ chosen: { firmware: files.filter((file) => file !== earlier), earlier } });
}

export function obstacle(link: Link, { chosen }: SignState): string | undefined {
  if (link.phase !== 'connected') return 'Connect a board first.';
  if (link.task) return 'The board is working.';
  if (signingRefusal(link.status)) return 'The board has no key that can sign.';
  return chosen.firmware.length ? undefined : 'Choose the firmware first.';
}

export const isManifest = ({ firmware }: Chosen): boolean => firmware.length > 1;

async function signOn(board: Board, chosen: Chosen, fields: Fields): Promise<Made> {
  const options = {
    board: optionalName('board', fields.board),
    role: optionalName('role', fields.role),
    release: optionalName('release', fields.release),
    counter: optionalNumber('counter', fields.counter),
    digest: fields.sha512 ? ('sha512' as const) : undefined,
    bytes: fields.bytes || undefined,
    add: chosen.earlier && (await bytesOf(chosen.earlier)),
    // The check that follows shows the same warnings.
    onWarning() {},
  };
  const [first] = chosen.firmware as [File];
  const firmware = new Map(chosen.firmware.map((file) => [file.name, file]));
  if (firmware.size < chosen.firmware.length) throw new PageError('two of the files have the same name');
  const key = await board.signingKey();
  const signer = await board.signer();
  const made = { chosen, key, isSaved: false, isCurrent: true };
  if (isManifest(chosen)) {
    const file = new File(
      [await signer.signAs(manifestRelease(firmware, options))],
      chosen.earlier?.name ?? 'release.manifest',
    );
    return { ...made, file, check: { form: 'manifest', firmware, signatures: [file] } };
  }
  if (fields.embed) {
    const update = await signer.signAs(firmwareRelease(first, { ...options, embed: true }));
    const file = new File([update.slice()], `${first.name}.update`);
    return {
      ...made,
      file,
      check: { form: 'embedded', firmware: new Map([[file.name, file]]), signatures: [] },
    };
  }
  const file = new File([await signer.signAs(firmwareRelease(first, options))], `${first.name}.sig`);
  return { ...made, file, check: { form: 'release', firmware, signatures: [file] } };
}

async function keep(made: Made): Promise<void> {
  const isCurrent = signing.state.chosen === made.chosen;
  signing.update({ made: [{ ...made, isCurrent }, ...outdated()] });
  const outcome = await inBackground('judge', [made.check, { trust: [pubFile(made.key)] }]);
  amendMade(made.file, { verdict: 'value' in outcome ? outcome.value : outcome });
}

export async function sign(): Promise<void> {
  const { chosen, fields } = signing.state;
  if (obstacle(session.state.link, signing.state)) return;
  signing.update({ refusal: undefined });
  await use('signing', (board) =>
    signOn(board, chosen, fields).then(
      (made) => void keep(made),
      (error) => {
        const refusal = failureOf(error);
        // The board's own card tells of a broken connection.
        if (!/^(CLOSED|DEVICE_DISCONNECTED)$/.test(refusal.code ?? '') && signing.state.chosen === chosen)
          signing.update({ refusal });
      },
    ),
  );
}

// What was said of one connection or key does not carry over to the next.
session.watch(() => {
  const link = connected();
  const { made, refusal } = signing.state;
  const isKeyGone = link && made.some(({ isCurrent, key }) => isCurrent && key.id !== link.status.key?.id);
  if (isKeyGone) signing.update({ made: outdated() });
  if (refusal && !link?.status.key) signing.update({ refusal: undefined });
});
