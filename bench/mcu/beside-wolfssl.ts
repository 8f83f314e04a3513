// One raw signature, and the hash of an image, in leafsign and in wolfSSL.
import { createHash } from 'node:crypto';
import { createSigner } from '../../src/entries/hazmat.js';
import { describe, findScheme } from '../../src/schemes/catalogue.js';
import type { Cell, Run } from '../lib/run.js';
import { type Entry, leafsignFor, wolfFor } from './contenders.js';
import { type Count, CPUS, type Cpu, type Job, type Program } from './emulator.js';

const SCHEMES = ['lms-sha256-n32-h10-w4', 'lms-sha256-n24-h10-w4', 'xmss-sha2-10-256', 'slh-dsa-sha2-128s'];
const IMAGE = 'SHA-256 of 64 KiB';
/** The work depends on the digest, so each figure is the mean of this many. */
const SIGNATURES = 4;
/** The flash of release 129fa6c's raw LMS verifier on Cortex-M4, linked in this way with GCC 12.2. */
const RELEASED_FLASH = 3376;

const sha256 = (data: Uint8Array | string): Buffer => createHash('sha256').update(data).digest();

async function workOf(scheme: string) {
  const signer = await createSigner(scheme, new Uint8Array(describe(findScheme(scheme)).seedBytes));
  const jobs: Job[] = [];
  for (let i = 0; i < SIGNATURES; i++) {
    const message = sha256(`${i}`);
    jobs.push({
      scheme: findScheme(scheme).code,
      key: signer.publicKey,
      message,
      signature: await signer.sign(message, scheme.startsWith('slh') ? { deterministic: true } : {}),
    });
  }
  return { name: scheme, entry: 'verify' as Entry, key: { scheme, publicKey: signer.publicKey }, jobs };
}

/** A contender counts only if it also refuses another message. */
function measure(program: Program, jobs: readonly Job[]): Omit<Count, 'result'> & { flash: number } {
  const [wrong, ...counts] = program.run([{ ...jobs[0], message: sha256('another') }, ...jobs]);
  if (!wrong?.result || counts.some(({ result }) => result))
    throw new Error('a contender gave a wrong verdict');
  const instructions = Math.round(counts.reduce((sum, count) => sum + count.instructions, 0) / counts.length);
  return { instructions, flash: program.flash, ram: Math.max(...counts.map(({ ram }) => ram)) };
}

export async function besideWolfSsl(run: Run, directory: string): Promise<void> {
  const signing = [];
  for (const scheme of SCHEMES) signing.push(await workOf(scheme));
  const [lms] = signing as [Awaited<ReturnType<typeof workOf>>];
  const image = Buffer.alloc(1 << 16, 'image');
  const hashing = {
    ...lms,
    name: IMAGE,
    entry: 'hash' as Entry,
    jobs: [{ message: image, signature: sha256(image) }],
  };
  for (const cpu of Object.keys(CPUS) as Cpu[]) {
    const rows: Cell[][] = [];
    for (const { name, entry, key, jobs } of [...signing, hashing]) {
      const ours = measure(await leafsignFor(directory, cpu, entry, key), jobs);
      const theirs = measure(wolfFor(directory, cpu, entry, key), jobs);
      const lead = theirs.instructions / ours.instructions;
      rows.push([
        name,
        ours.instructions,
        theirs.instructions,
        `${lead.toFixed(2)}×`,
        ours.flash,
        theirs.flash,
        ours.ram,
        theirs.ram,
      ]);
      if (cpu !== 'cortex-m4') continue;
      run.goal(`${name} on Cortex-M4: wolfSSL's instructions over ours`, lead, 'at least', 1.4);
      if (entry === 'hash') continue;
      run.goal(`${name} on Cortex-M4: flash over wolfSSL's`, ours.flash / theirs.flash, 'at most', 1);
      run.goal(`${name} on Cortex-M4: stack over wolfSSL's`, ours.ram / theirs.ram, 'at most', 1);
    }
    const least = measure(await leafsignFor(directory, cpu, 'verify', lms.key, { smallest: true }), lms.jobs);
    rows.push([`${lms.name}, --smallest`, least.instructions, '', '', least.flash, '', least.ram, '']);
    if (cpu === 'cortex-m4')
      run.goal(
        'The smallest raw LMS verifier on Cortex-M4: flash',
        least.flash,
        'at most',
        RELEASED_FLASH,
        ' bytes',
      );
    const columns = ['', 'Instructions', 'wolfSSL', 'Lead', 'Flash', 'wolfSSL', 'Stack', 'wolfSSL'];
    run.table(`One raw signature on ${cpu}, emulated (-Os; instructions, not cycles)`, columns, rows);
  }
}
