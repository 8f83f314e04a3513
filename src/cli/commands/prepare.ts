import { prepare } from '../../entries/node.js';
import { type Define, examples, onRun } from '../command.js';
import type { ContentFlags } from '../formats/format.js';
import { addContentFlags, formatFor, givenTime } from '../formats/index.js';
import { refuseSharedStdin } from '../io.js';
import type { Report } from '../output.js';
import { readPublicKeyFile } from '../public-input.js';
import { writeRequest } from '../signing.js';

interface Flags extends ContentFlags {
  readonly pub: string;
  readonly scheme?: string;
  readonly out: string;
}

async function prepareRequest(files: [string, ...string[]], flags: Flags): Promise<Report> {
  const { pub, out } = flags;
  refuseSharedStdin(...files, pub);
  const format = await formatFor(flags, files);
  const key = await readPublicKeyFile(pub, flags.scheme);
  const time = givenTime(flags);
  const job = await format.job(files, { ...flags, ...(time && { time }) }, undefined);
  return writeRequest(await prepare(job.content, key), key, out, [
    ...files,
    pub,
    flags.manifest,
    ...(job.inputs ?? []),
  ]);
}

export const define: Define = (program) => {
  const command = program
    .command('prepare <file...>')
    .description('write the bytes to be signed, for a key that is somewhere else')
    .requiredOption('--pub <file>', 'the public key that will sign')
    .requiredOption('--out <file>', 'where the request goes')
    .option('--scheme <scheme>', 'for a key that does not name its own');
  examples(command, 'prepare app.bin --pub release.pub --board mega --counter 7 --out app.request');
  onRun(addContentFlags(command), prepareRequest);
};
