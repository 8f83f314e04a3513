import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { TYPESCRIPT_5 } from '../../scripts/tools/package.mjs';
import { execute, ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';
import { unexportedTypes } from './public-types.js';

describe.skipIf(!existsSync(TYPESCRIPT_5))('the types that public signatures mention', () => {
  const types = join(ROOT, 'dist/types');
  const omissionsIn = (folder) =>
    Object.entries(unexportedTypes(folder)).flatMap(([entry, lines]) =>
      lines.map((line) => `${entry}: ${line}`),
    );

  it('are exported from each entry that mentions them', () => {
    expect(omissionsIn(types)).toEqual([]);
  });

  it.each(['dist/types', 'dist/cjs/types'])(
    "compile strictly from %s, with no package but Node's types",
    (folder) => {
      const cwd = scratchDirectory();
      writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
      cpSync(join(ROOT, folder), join(cwd, 'types'), { recursive: true });
      const entries = readdirSync(join(cwd, 'types/entries')).filter((name) => name.endsWith('.d.ts'));
      const flags = ['--strict', '--noEmit', '--module', 'node16', '--target', 'es2022', '--types', 'node'];
      const files = entries.map((name) => `types/entries/${name}`);
      const tsc = [
        join(ROOT, 'node_modules/typescript/bin/tsc'),
        '--typeRoots',
        join(ROOT, 'node_modules/@types'),
      ];
      expect(execute(process.execPath, [...tsc, ...flags, ...files], { cwd })).toBe('');
    },
  );

  it('are missed when an entry stops exporting them', () => {
    const copy = scratchDirectory();
    cpSync(types, copy, { recursive: true });
    const entry = join(copy, 'entries/hazmat.d.ts');
    writeFileSync(entry, readFileSync(entry, 'utf8').replace(/(type )?\bProgress\b,?/, ''));
    expect(omissionsIn(copy)).toContainEqual(expect.stringMatching(/^hazmat: Progress /));
  });
});
