import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { leafsign } from '../support/cli.js';
import { execute, ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';
import { expectKept, FIXTURES, load, released, resolve } from './released.js';

const { entries, fields, unions, options } = released('types');

test.each(Object.keys(released('exports')))('%s exports what it did', async (entry) => {
  const found = Object.entries(await load(entry)).map(([name, value]) => `${name}: ${typeof value}`);
  expectKept('exports', entry, found);
});

test('the package has its command, and ships the files that users name', () => {
  const { subpaths, files } = released('package');
  const manifest = resolve('leafsign/package.json');
  const [packed] = JSON.parse(execute('npm', ['pack', '--dry-run', '--json', '--ignore-scripts']));
  const shipped = packed.files.map(({ path }) => join(ROOT, path));
  const wanted = [manifest, ...subpaths.map(resolve), ...files.map((path) => join(ROOT, path))];
  expect(wanted.filter((path) => !shipped.includes(path) || !existsSync(path))).toEqual([]);
  expect(JSON.parse(execute('npm', ['pkg', 'get', 'bin.leafsign']))).toBe('dist/cli/main.js');
});

test('the declarations keep every type, field, method, option and code, and require no new option', () => {
  const project = scratchDirectory();
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(ROOT, join(project, 'node_modules/leafsign'));
  symlinkSync(join(ROOT, 'node_modules/@types'), join(project, 'node_modules/@types'));
  const each = (lists, line) =>
    Object.entries(lists).flatMap(([type, names]) => names.map((name) => line(type, name)));
  const oneOf = (names) => names.map((name) => `'${name}'`).join(' | ') || 'never';
  const program = [
    ...['node', 'device', 'hazmat'].map((entry) => `import type * as ${entry} from 'leafsign/${entry}';`),
    "import type * as index from 'leafsign';",
    'type Argument<Call extends (...all: any) => any, At extends number> = NonNullable<Parameters<Call>[At]>;',
    'type Result<Call extends (...all: any) => any> = Awaited<ReturnType<Call>>;',
    ...each(entries, (entry, name) => `export type { ${name} as '${entry} ${name}' } from '${entry}';`),
    ...each(fields, (type, name) => `'${name}' satisfies keyof NonNullable<${type}>;`),
    ...each(unions, (type, member) => `'${member}' satisfies ${type};`),
    ...Object.values(options).map(({ type, required, optional }) => {
      const given = `Pick<${type}, ${oneOf(required)}> & Partial<Pick<${type}, ${oneOf(optional)}>>`;
      return `(given: ${given}): ${type} => given;`;
    }),
  ];
  writeFileSync(join(project, 'user.mts'), program.join('\n'));
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node --pretty';
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(execute(process.execPath, [tsc, ...flags.split(' '), 'user.mts'], { cwd: project })).not.toContain(
    'error',
  );
});

test('the C headers keep their names, values, prototypes and order of fields', () => {
  const project = scratchDirectory();
  for (const [header, { macros, values, types, symbols, structs }] of Object.entries(released('c'))) {
    const holds = (condition) => `_Static_assert(${condition}, "${condition}");`;
    const program = [
      `#include "leafsign/${header}"`,
      ...macros.map((name) => `#ifndef ${name}\n#error ${name} is gone\n#endif`),
      ...Object.entries(values).map(([name, value]) => holds(`${name} == ${value}`)),
      ...types.map((type) => `${type} *a_${type};`),
      ...Object.entries(symbols).map(([name, type]) => holds(`_Generic(&${name}, ${type}: 1, default: 0)`)),
      // Users fill these in by position.
      ...Object.entries(structs).flatMap(([type, names]) =>
        names.map((name, i) =>
          holds(`offsetof(${type}, ${name}) ${i ? `> offsetof(${type}, ${names[i - 1]})` : '== 0'}`),
        ),
      ),
    ];
    const path = join(project, `${header}.c`);
    writeFileSync(path, `${program.join('\n')}\n`);
    expect(execute('cc', ['-std=c11', '-Werror', '-fsyntax-only', '-Inative/core/include', path])).toBe('');
  }
});

test('a copy of the released bootloader example still builds, and accepts a release', async () => {
  const cwd = scratchDirectory();
  cpSync(join(FIXTURES, 'bootloader'), cwd, { recursive: true });
  writeFileSync(join(cwd, 'app.bin'), 'firmware');
  await leafsign(cwd, 'keygen release --scheme lms-sha256-n24-h5-w4');
  const { bytes } = await leafsign(
    cwd,
    'sign app.bin --key release.key --board example --counter 1 --binary --out -',
  );
  writeFileSync(join(cwd, 'update.bin'), Buffer.concat([bytes, Buffer.from('firmware')]));
  execute('make', [`LEAFSIGN=${ROOT}`], { cwd });
  expect(execute('./boot', ['update.bin'], { cwd })).toBe('good\n');
});
