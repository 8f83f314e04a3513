import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startBoard } from '../../avr-firmware/sim/simavr.js';
import { leafsign } from '../support/cli.js';
import { execute } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';
import { expectKept, fieldsOf, released } from './released.js';

const MSS = 'mss-mmo128-h4-w2-k2';
const hasSimavr = existsSync('/usr/include/simavr/sim_avr.h');

/** A directory with firmware. `run` holds each command to its exit code, error code and JSON fields. */
function workplace() {
  const directory = scratchDirectory();
  const path = (name) => join(directory, name);
  writeFileSync(path('app.hex'), ':020000000102FB\n:0400000500000010E7\n:00000001FF\n');
  writeFileSync(path('app.bin'), 'firmware');
  async function run(...commands) {
    for (const command of commands) {
      const [, settings, args] = /^((?:\w+=\S+ )*)(.*)$/.exec(command);
      const env = Object.fromEntries([...settings.matchAll(/(\w+)=(\S+)/g)].map((match) => match.slice(1)));
      const { code, json } = await leafsign(directory, `${args} --json`, { env });
      const outcome = [`exit ${code}`, json().error?.code ?? 'no error'];
      expectKept('reports', command, [...outcome, ...fieldsOf(json())]);
    }
  }
  return { path, run };
}

test.each(Object.keys(released('flags')))('%s keeps its flags and their choices', async (command) => {
  const { stdout } = await leafsign('.', [...command.split(' ').slice(1), '--help']);
  const found = stdout.split(/\n(?= {2}-)/).flatMap((entry) => {
    const [, flags, value] = /^ {2}((?:-\w, )?--[\w-]+)( <)?/.exec(entry) ?? [];
    const choices = /choices:\s((?:"[\w-]+",?\s*)+)/.exec(entry)?.[1].match(/[\w-]+/g) ?? [];
    return flags ? [value ? `${flags} VALUE` : flags, ...choices.map((choice) => `${flags} ${choice}`)] : [];
  });
  expectKept('flags', command, found);
});

test("a stateful key's commands keep their reports", async () => {
  const { path, run } = workplace();
  const verify = 'verify app.hex --pub a.pub';
  await run(`keygen a --scheme ${MSS} --traversal plain --threads 1`, `keygen b --scheme ${MSS}`);
  copyFileSync(path('a.key'), path('stale.key'));
  await run(
    'sign app.hex --key a.key --board mega --release 1.0 --counter 3',
    `${verify} --pub b.pub --board mega --min-counter 3 --extract clean.hex`,
    ...[`${verify} --board uno`, `${verify} --min-counter 4`, `${verify} --sig app.bin`],
    ...['verify app.hex --pub b.pub', 'verify app.bin --pub a.pub --sig app.hex.sig'],
    ...['verify app.hex --pub app.bin', 'verify missing --pub a.pub', `${verify} --no-such-flag`],
    ...[
      'inspect app.hex.sig',
      'inspect a.pub',
      'inspect a.key',
      'status a.key',
      'status a.key --fail-below 99',
    ],
    ...['pubkey a.pub --format raw', 'pubkey a.pub --format c --name a', 'pubkey a.key --out again.pub'],
    ...['sign app.bin --key stale.key', 'status stale.key', `keygen a --scheme ${MSS}`],
    ...['split a.key --count 2 --out part.key', 'backup a.key --count 2 --out reserve.key'],
    ...['rotate --key a.key --to b.pub --keyring ring', 'revoke a.pub --from-index 9 --keyring ring'],
    ...['inspect ring', 'sign app.bin --key b.key --binary', 'verify app.bin --pub a.pub --rotations ring'],
    ...['revoke b.pub --keyring ring', 'verify app.bin --pub ring'],
    ...['adopt b.key --next-index 15', 'sign app.bin --key b.key --bytes', 'sign app.bin --key b.key'],
  );
  const elsewhere = 'LEAFSIGN_STATE_DIR=elsewhere';
  mkdirSync(path('signed'));
  writeFileSync(path('signed/junk.sig'), 'junk');
  copyFileSync(path('app.hex.sig'), path('signed/first.sig'));
  await run(
    `${elsewhere} sign app.bin --key stale.key`,
    `${elsewhere} adopt stale.key --next-index 0`,
    `${elsewhere} sign app.bin --key stale.key --out signed/second.sig`,
    'audit signed --pub a.pub',
  );
});

test('the commands of other keys keep their reports', async () => {
  const { path, run } = workplace();
  const framing = '--raw --context text --pre-hash sha256';
  writeFileSync(path('words'), 'right\n');
  writeFileSync(path('reserved'), Buffer.from('\x89LEAFSIG', 'latin1'));
  writeFileSync(path('bad.hex'), ':020000000102FF\n:00000001FF\n');
  await run(
    ...['schemes', `schemes ${MSS}`, 'schemes none', 'keygen s --scheme slh-dsa-sha2-128f', 'status s.key'],
    ...[`sign app.bin --key s.key ${framing} --deterministic`, `verify app.bin --pub s.pub ${framing}`],
    ...['verify app.hex --pub s.pub --sig app.bin.sig --raw', 'sign reserved --key s.key --raw'],
    ...['sign bad.hex --key s.key', 'export s.key --out s.pem --format pem'],
    ...['import s.pem sealed --passphrase-file words', 'sign app.bin --key sealed.key'],
    ...['right', 'wrong'].map((words) => `LEAFSIGN_PASSPHRASE=${words} sign app.bin --key sealed.key`),
    ...[
      'keygen few --scheme prune-horst-s',
      'sign app.bin --key few.key --allow-over-limit',
      'status few.key',
    ],
    `LEAFSIGN_STORE=no-url keygen stored --scheme ${MSS}`,
    'device status --port missing',
  );
});

test.skipIf(!hasSimavr)("a board's commands keep their reports", async () => {
  const { path, run } = workplace();
  for (const image of ['mss', 'xmss-plus']) {
    const board = await startBoard({
      mcu: 'atmega2560',
      image,
      link: path(image),
      eeprom: path(`${image}.eeprom`),
    });
    onTestFinished(board.unplug);
  }
  await run(
    ...['device status --port mss', 'sign app.bin --port mss', `keygen m --scheme ${MSS}`],
    ...['device load m.key --port mss', 'sign app.hex --port mss', 'sign app.bin --key m.key'],
    ...['device pubkey copy --port mss', 'device resume --port mss', 'device keygen x --port mss'],
    'device keygen x --port xmss-plus --scheme xmss-plus-h4-w16-k2 --replace',
    'device keygen y --port xmss-plus',
  );
});

test('the environment still chooses the back end and the kernels', () => {
  const script = "import('leafsign/node').then(({ backend }) => console.log(JSON.stringify(backend())))";
  const backend = (env) =>
    JSON.parse(execute(process.execPath, ['-e', script], { env: { ...process.env, ...env } }));
  expect(backend({ LEAFSIGN_BACKEND: 'wasm' }).kind).toBe('wasm');
  expect(backend({ LEAFSIGN_KERNELS: 'portable' }).kernels).toEqual(['portable']);
});

test.skipIf(process.platform !== 'linux')('records are still looked for where they were put', async () => {
  for (const [name, folder] of [
    ['XDG_STATE_HOME', 'leafsign'],
    ['HOME', '.local/state/leafsign'],
  ]) {
    const home = scratchDirectory();
    const env = { LEAFSIGN_STATE_DIR: undefined, XDG_STATE_HOME: undefined, [name]: home };
    const { keyId } = (await leafsign(home, `keygen a --scheme ${MSS} --json`, { env })).json();
    expect(readdirSync(join(home, folder), { recursive: true }).join()).toContain(`${keyId}.json`);
  }
});
