import { attach, binarySignature, describeRequest, MAX_REQUEST_BYTES } from '../../entries/node.js';
import { type Define, examples, onRun } from '../command.js';
import type { ContentFlags } from '../formats/format.js';
import { addContentFlags, formatFor, givenTime } from '../formats/index.js';
import { readInput, readSignature, refuseSharedStdin } from '../io.js';
import type { Report } from '../output.js';
import { readPublicKeyFile } from '../public-input.js';
import { invalid } from '../refuse.js';
import { outputOf, writeSigned } from '../signing.js';
import type { Content } from '../write.js';

interface Flags extends ContentFlags {
  readonly pub: string;
  readonly scheme?: string;
  readonly out?: string;
}

async function attachTo(path: string, rawPath: string, files: string[], flags: Flags): Promise<Report> {
  const { pub, scheme, out: givenOut, binary, json: _, ...content } = flags as Flags & { json?: boolean };
  const [file, ...others] = files;
  const inputs = [path, rawPath, pub, ...files];
  refuseSharedStdin(...inputs);
  if (file === undefined && Object.keys(content).length)
    invalid("the options of `prepare` need its files too, after the signature's");
  const format = file === undefined ? undefined : await formatFor(flags, files);
  const out = format ? outputOf(format, file as string, flags) : (givenOut ?? invalid('give --out'));
  const request = await readInput(path, MAX_REQUEST_BYTES);
  const signature = await readSignature(rawPath);
  const key = await readPublicKeyFile(pub, scheme);
  const time =
    flags.time ?? (await describeRequest(request).catch(() => undefined))?.time ?? givenTime(flags);
  const job = await format?.job([file as string, ...others], { ...flags, ...(time && { time }) }, out);
  const output = { ...job, out, flags, inputs: [...inputs, ...(job?.inputs ?? [])] };
  const stdout = await writeSigned({ keyId: key.id, scheme: key.scheme }, output, async () => {
    const packed = await attach<Content>({ request, signature, key, content: job?.content });
    return binary && !job ? binarySignature(packed as string) : packed;
  });
  const more = job?.report?.(key.scheme);
  return {
    stdout,
    json: { request: path, signature: out, keyId: key.id, scheme: key.scheme, ...more?.json },
    lines: [
      ...(out === '-' ? [] : [`The signature by the key ${key.id} is good: ${out}`]),
      ...(job?.lines ?? []),
      ...(more?.lines ?? []),
    ],
  };
}

export const define: Define = (program) => {
  const command = program
    .command('attach <request> <raw> [file...]')
    .description(
      "check a raw signature that was made elsewhere, and pack it; only a .sig file needs none of `prepare`'s files and options",
    )
    .requiredOption('--pub <file>', 'the public key that signed')
    .option('--out <file>', 'where the signature goes')
    .option('--scheme <scheme>', 'for a key that does not name its own');
  examples(
    command,
    'attach app.request app.raw --pub release.pub --out app.bin.sig',
    'attach app.request app.raw app.bin --pub release.pub --board mega --embed --out update.bin',
  );
  onRun(addContentFlags(command), attachTo);
};
