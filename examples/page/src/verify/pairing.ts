// Which signature is for which firmware. A wrong guess here can only fail a check, never pass one.
import { inspect } from 'leafsign';
import { type Check, joined, type Verdict } from './check.js';
import { type Form, formOf, holdsFirmware } from './sort-files.js';

export interface Result {
  readonly check: Check;
  /** Absent for firmware that no signature is for, and for a signature whose firmware is not here. */
  readonly verdict?: Verdict;
}

type Signed = Omit<Check, 'firmware'>;
type Judge = (check: Check) => Promise<Verdict>;

const only = (file: File): Check['firmware'] => new Map([[file.name, file]]);
const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );
/** Browsers number a second download, as in "app (1).bin". */
const plainName = (name: string): string => name.normalize().replace(/ ?\(\d+\)(?=\.|$)/, '');
const isNamedFor = ({ signatures }: Signed, { name }: File): boolean =>
  signatures.some((signature) => signature.name.replace(/\.[^.]*$/, '') === name);

/** Puts together the files in which different signers say the same. */
async function grouped(signatures: readonly File[]): Promise<Signed[]> {
  const groups: { form: Form; signatures: File[] }[] = [];
  for (const file of signatures) {
    const form = (await formOf(file)) ?? 'raw';
    let home: File[] | undefined;
    for (const group of form === 'release' || form === 'manifest' ? groups : [])
      if (!home && group.form === form && (await succeeds(joined([...group.signatures, file]))))
        home = group.signatures;
    if (home) home.push(file);
    else groups.push({ form: holdsFirmware(form) ? 'release' : form, signatures: [file] });
  }
  return groups;
}

/** A browser tells no file's folder, so where the list has one name in several, each is tried. */
async function underListedNames(manifest: Signed, files: readonly File[], judge: Judge): Promise<Check> {
  const claims = await inspect(await joined(manifest.signatures)).catch(() => undefined);
  const paths = new Map<string, string[]>();
  for (const { name } of claims?.type === 'manifest' ? claims.files : []) {
    const last = name.normalize().replace(/.*\//, '');
    paths.set(last, [...(paths.get(last) ?? []), name]);
  }
  const firmware = new Map<string, File>();
  for (const file of files) {
    const listed = paths.get(file.name.normalize()) ?? paths.get(plainName(file.name)) ?? [];
    const free = listed.filter((name) => !firmware.has(name));
    let found: string | undefined;
    for (const name of free.length > 1 ? free : [])
      if (!found && 'verified' in (await judge({ ...manifest, firmware: new Map([[name, file]]) })))
        found = name;
    let name = found ?? free[0] ?? file.name;
    while (firmware.has(name)) name = `another ${name}`;
    firmware.set(name, file);
  }
  return { ...manifest, firmware };
}

/** How well a signature that was tried on a file seems to belong to it. */
function closeness({ verdict }: Result): number {
  if (!verdict || 'verified' in verdict) return 2;
  return verdict.failure.code === 'FIRMWARE_CHANGED' ? 0 : 1;
}

/** Every firmware file is in at least one result, and so is every signature. */
export async function verifyAll(
  firmware: readonly File[],
  signatures: readonly File[],
  judge: Judge,
): Promise<Result[]> {
  const groups = await grouped(signatures);
  const manifest = groups.find(({ form }) => form === 'manifest');
  const detached = groups.filter(({ form }) => form !== 'manifest');
  const loose = detached.filter((group) => !firmware.some((file) => isNamedFor(group, file)));
  const run = async (check: Check): Promise<Result> => ({ check, verdict: await judge(check) });
  const results: Result[] = [];
  const listed: File[] = [];
  const unsigned: File[] = [];

  for (const file of firmware) {
    const named = detached.filter((group) => isNamedFor(group, file));
    for (const group of named) results.push(await run({ ...group, firmware: only(file) }));
    if (named.length) continue;
    const form = await formOf(file);
    if (manifest) listed.push(file);
    else if (holdsFirmware(form)) results.push(await run({ form, firmware: only(file), signatures: [] }));
    else unsigned.push(file);
  }
  for (const file of unsigned) {
    const tried: Result[] = [];
    for (const group of loose) tried.push(await run({ ...group, firmware: only(file) }));
    const [best] = tried.sort((a, b) => closeness(b) - closeness(a));
    // Among several files, a signature that fits none says nothing about any.
    const belongs = best && (closeness(best) || unsigned.length === 1);
    results.push(belongs ? best : { check: { form: 'release', firmware: only(file), signatures: [] } });
  }
  if (manifest && listed.length) results.push(await run(await underListedNames(manifest, listed, judge)));

  for (const group of groups.filter(
    ({ signatures }) => !results.some(({ check }) => check.signatures === signatures),
  )) {
    const check = { ...group, firmware: new Map() };
    // A CMS file may have its content inside; the library refuses one that has not.
    const verdict = group.form === 'cms' ? await judge(check) : undefined;
    const lacksContent = verdict && 'failure' in verdict && /detached/.test(verdict.failure.message);
    results.push(verdict && !lacksContent ? { check, verdict } : { check });
  }
  return results;
}
