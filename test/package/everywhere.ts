// What must hold on every platform and runtime.
import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { linesOf, until } from '../support/crowd.js';
import { SMALL_SCHEMES } from '../support/small-schemes.js';
import { NODE, runner } from './project.js';

/** Enough for a build whose arithmetic is tested elsewhere. */
export const FEW_SCHEMES = ['mss-mjh256-h8-w2-k2', 'hss-sha256-n32-h5-w2-h5-w4', 'slh-dsa-sha2-128f'];

let keys = 0;
let hostAnswers;

/** Makes a key with `run`, and gives its name. */
export async function keyBy(run, scheme = 'lms-sha256-n32-h5-w4') {
  const name = `key${keys++}`;
  await run.command(`keygen ${name} --scheme ${scheme}`);
  return name;
}

/** Has another process hold a file, and gives the function that kills it. */
export async function hold(cwd, run, how, file) {
  const { ended } = run.start(['hold.mjs', how, file]);
  const release = () => {
    rmSync(join(cwd, `${file}.held`), { force: true });
    return ended;
  };
  onTestFinished(release);
  await until(() => existsSync(join(cwd, `${file}.held`)));
  return release;
}

/** Checks that keys and signatures are this machine's, and gives the backend. */
export async function expectSameBytes(cwd, run, env, schemes = SMALL_SCHEMES) {
  const args = ['answers.mjs', ...schemes];
  hostAnswers ??= runner(cwd, NODE).json(['answers.mjs', ...SMALL_SCHEMES]);
  const [{ answers, ...backend }, host] = await Promise.all([run.json(args, env), hostAnswers]);
  expect(Object.keys(answers)).toEqual(schemes);
  expect(host.answers).toMatchObject(answers);
  return backend;
}

/** `place()` gives { cwd, run, rival }; the rival takes its locks through fs-native-extensions. */
export function itKeepsState(place, { each = 30 } = {}) {
  it('makes a key, signs and verifies with the command, and refuses a stale copy', async () => {
    const { cwd, run } = place();
    const name = await keyBy(run);
    copyFileSync(join(cwd, `${name}.key`), join(cwd, `${name}-old.key`));
    await run.command(`sign image --key ${name}.key --out ${name}.sig`);
    for (const verifier of [run, runner(cwd, NODE)])
      expect((await verifier.command(`verify image --sig ${name}.sig --pub ${name}.pub`)).ok).toBe(true);
    const stale = await run.startCommand(`sign image --key ${name}-old.key`).ended;
    expect([stale.code, stale.stdout]).toEqual([3, expect.stringContaining('KEY_ROLLED_BACK')]);
  });

  it("waits for another process's lock, until that process is killed", async () => {
    const { cwd, run, rival } = place();
    const name = await keyBy(rival);
    const release = await hold(cwd, rival, 'lock', `${name}.key.lock`);
    const signing = run.startCommand(`sign image --key ${name}.key --out ${name}.sig`);
    await until(() => signing.stderr().includes('waiting for') || signing.child.exitCode !== null);
    expect([signing.child.exitCode, existsSync(join(cwd, `${name}.sig`))]).toEqual([null, false]);
    await release();
    expect(await signing.ended).toMatchObject({ code: 0 });
  });

  it('gives concurrent signers different indices', async () => {
    const { cwd, run, rival } = place();
    const name = await keyBy(rival, 'mss-mjh256-h8-w2-k2');
    const logs = await Promise.all(
      [run, run, run, rival].map(async (signer, i) => {
        const job = { path: `${name}.key`, count: each, together: 2, log: `${name}-${i}.log` };
        await signer.output(['sign-many.mjs', JSON.stringify(job)]);
        return linesOf(join(cwd, job.log)).map(Number);
      }),
    );
    expect(logs.flat().sort((a, b) => a - b)).toEqual([...Array(4 * each).keys()]);
  });
}
