// Builds the firmware for the host, on a modelled chip, and runs the scenarios of scenarios.h.
import { join } from 'node:path';
import { compileAll, compileLibrary, make, RELEASE_FLAGS } from '../../scripts/lib/compile.mjs';
import { listFiles } from '../../scripts/lib/native-sources.mjs';
import { toHex } from '../../src/base/bytes.js';
import { findScheme, signingCode } from '../../src/schemes/catalogue.js';
import { execute, ROOT, SANITIZERS, STRICT_C } from '../support/native.js';

const CHIPS = {
  uno: ['-DEEPROM_BYTES=1024', '-DFIRMWARE_STAGE_BYTES=224'],
  mega: ['-DEEPROM_BYTES=4096', '-DFIRMWARE_MJH'],
  xmega: ['-DEEPROM_BYTES=2048', '-DFIRMWARE_MJH', '-DHAL_FLASH_PAGES=8'],
};
export type Chip = keyof typeof CHIPS;
export type Image = 'lms' | 'mss' | 'xmss_plus';

const BUILDS = {
  sanitized: { compiler: 'cc', flags: SANITIZERS },
  fast: { compiler: 'cc', flags: ['-O2'] },
  fuzzer: { compiler: 'clang', flags: [...SANITIZERS, '-fsanitize=fuzzer'] },
};
type Build = keyof typeof BUILDS;

const FOLDER = 'build/test/firmware';
const MODEL = ['model', 'host', 'reference', 'inspect'].map((name) => `test/firmware/${name}.c`);

/** The reference signers, and the fast kernels that both they and the firmware call. */
function compileReference(): Promise<string[]> {
  return compileLibrary('build/objects', RELEASE_FLAGS);
}

/** One object that shows only the two entry points, with its variables where the model can clear them. */
async function compileFirmware(folder: string, image: Image, flags: string[], compiler: string) {
  const sources = [
    ...listFiles('avr-firmware/src', /\.c$/),
    ...listFiles('avr-firmware/schemes', new RegExp(`/${image}\\w*\\.c$`)),
    ...listFiles(
      `native/core/schemes/${image}`,
      image === 'lms' ? /\/verify_lms_sha256\.c$/ : /\/(sign|verify)_\w+\.c$/,
    ),
  ];
  const asOnBoard = [...flags, '-DLS_SMALL', '-DLS_EXTERNAL_STATE', '-DLS_MAX_HEIGHT=16'];
  if (image === 'lms')
    asOnBoard.push('-DLS_OWN_LMS_CHAINS', '-UFIRMWARE_STAGE_BYTES', '-DFIRMWARE_STAGE_BYTES=144');
  const objects = await compileAll(folder, sources, () => asOnBoard, compiler);
  const [joined, hidden] = [`${folder}/joined.o`, `${folder}/firmware.o`];
  await make(joined, () => objects, ['ld', '-r', ...objects, '-o', joined]);
  const changes = ['-w', '-G', 'firmware_*', '--rename-section', '.bss=firmware_ram'];
  await make(hidden, () => [joined], ['objcopy', ...changes, joined, hidden]);
  return hidden;
}

async function link(chip: Chip, image: Image, build: Build): Promise<string> {
  const { compiler, flags: buildFlags } = BUILDS[build];
  const flags = [...STRICT_C, ...buildFlags, ...CHIPS[chip]];
  const folder = `${FOLDER}/${build}-${chip}`;
  const driver =
    build === 'fuzzer' ? [...MODEL, 'test/fuzz/serial_frames.c'] : listFiles('test/firmware', /\.c$/);
  const objects = [
    ...(await compileReference()),
    ...(await compileAll(folder, driver, () => flags, compiler)),
    await compileFirmware(image === 'lms' ? `${folder}/as-lms` : folder, image, flags, compiler),
  ];
  const program = `${folder}/${image}`;
  await make(program, () => objects, [compiler, ...buildFlags, ...objects, '-o', program]);
  return join(ROOT, program);
}

const programs = new Map<string, Promise<string>>();

export function programFor(chip: Chip, image: Image, build: Build): Promise<string> {
  const name = `${build}-${chip}-${image}`;
  if (!programs.has(name)) programs.set(name, link(chip, image, build));
  return programs.get(name) as Promise<string>;
}

export interface Run {
  readonly first?: number;
  readonly end?: number;
  readonly build?: Build;
  readonly input?: Uint8Array;
}

/** `key` is a scheme's name, perhaps followed by " plain". Throws if the firmware breaks a promise. */
export async function runScenario(scenario: string, chip: Chip, key: string, run: Run = {}) {
  const { first = 0, end = first + 1, build = 'sanitized', input } = run;
  const [name, traversal] = key.split(' ') as [string, 'plain'?];
  const code = toHex(signingCode(findScheme(name), traversal));
  const program = await programFor(
    chip,
    name.startsWith('xmss') ? 'xmss_plus' : (name.slice(0, 3) as Image),
    build,
  );
  return JSON.parse(execute(program, [scenario, code, `${first}`, `${end}`], { input }));
}
