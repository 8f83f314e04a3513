// Writes src/generated: each WebAssembly module as text, so that no bundler has to find a .wasm
// file, and the lists of scheme families.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFiles } from './lib/native-sources.mjs';
import { pack } from './lib/packed.mjs';
import { ROOT } from './lib/process.mjs';

/** @param {string} name @param {string} text */
function write(name, text) {
  const path = join(ROOT, 'src/generated', name);
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

/** @param {string} folder @param {string} name the export that each of its files has */
function writeList(folder, name) {
  const files = listFiles(`src/schemes/${folder}`, /\.ts$/).map((path) => basename(path, '.ts'));
  const imports = files.map(
    (file, i) => `import { ${name} as ${name}${i} } from '../schemes/${folder}/${file}.js';\n`,
  );
  write(`${folder}.ts`, `${imports.join('')}export default [${files.map((_, i) => name + i).join(', ')}];\n`);
}

mkdirSync(join(ROOT, 'src/generated/wasm'), { recursive: true });
for (const path of listFiles('wasm/modules', /(?<!\/signer)\.wasm$/)) {
  const name = basename(path, '.wasm');
  const text = JSON.stringify(pack(readFileSync(join(ROOT, path))));
  const type = "import('../../wasm/instance.js').EmbeddedModule";
  write(
    `wasm/${name}.ts`,
    `import { unpack } from '../../wasm/packed.js';
const embedded: ${type} = { name: '${name}', bytes: () => unpack(${text}) };
export default embedded;\n`,
  );
}
writeList('families', 'family');
writeList('profiles', 'profile');
const verifiers = listFiles('wasm/recipes', /\.json$/)
  .filter((path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8')).suites)
  .map((path) => basename(path, '.json'));
const imports = verifiers.map((name, i) => `import module${i} from './wasm/${name}.js';\n`);
write(
  'verifiers.ts',
  `${imports.join('')}export default [${verifiers.map((_, i) => `module${i}`).join(', ')}];\n`,
);
