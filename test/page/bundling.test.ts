import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { POLICY, serveDirectory } from '../../examples/page/server.js';
import { pack } from '../../scripts/lib/packed.mjs';
import { createSigner } from '../../src/entries/hazmat.js';
import { unpack } from '../../src/wasm/packed.js';
import { hasChromium, launchChromium, openPage } from '../support/browser.js';
import { counting, text } from '../support/bytes.js';
import { execute, ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';

const SCHEME = 'mss-mjh256-h4-w2-k2';
const GOOD = { raw: true, forged: false, release: '1.4.2' };
const project = scratchDirectory();
const installed = join(project, 'node_modules/leafsign');
const write = (name, content) => writeFileSync(join(project, name), content);

/** A user's project, with the packed package unpacked where npm would put it. */
beforeAll(async () => {
  const [{ filename }] = JSON.parse(
    execute('npm', ['pack', '--ignore-scripts', '--json', '--pack-destination', project]),
  );
  mkdirSync(installed, { recursive: true });
  execute('tar', ['-xzf', join(project, filename), '-C', installed, '--strip-components=1']);

  const signer = await createSigner(SCHEME, counting(16));
  const signature = await signer.sign(text('hello'));
  const sample = (name) =>
    JSON.stringify(readFileSync(join(ROOT, 'examples/page/static/sample', name), 'utf8'));
  write(
    'check.js',
    `import { verifyFirmware } from 'leafsign';
    import { verify } from 'leafsign/mss';
    const bytes = (text) => new TextEncoder().encode(text);
    const raw = { scheme: '${SCHEME}', publicKey: Uint8Array.of(${[...signer.publicKey]}), signature: Uint8Array.of(${[...signature]}) };
    const release = { firmware: new Blob([${sample('blink.hex')}]), signature: ${sample('blink.hex.sig')}, trust: ${sample('sample.pub')} };
    export const check = async () => ({
      raw: await verify({ ...raw, message: bytes('hello') }),
      forged: await verify({ ...raw, message: bytes('hellp') }),
      release: (await verifyFirmware(release)).release,
    });`,
  );
  write(
    'worker.js',
    `import { provideModule } from 'leafsign';
    import { check } from './check.js';
    onmessage = ({ data: modules }) => {
      for (const name in modules) provideModule(name, modules[name]);
      check().then(postMessage, ({ name, code, message }) => postMessage({ name, code, message }));
    };`,
  );
  write(
    'main.js',
    `import { check } from './check.js';
    window.inPage = () => check().catch(({ name, code, message }) => ({ name, code, message }));
    window.inWorker = (modules = {}) => new Promise((resolve) => {
      const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(modules);
    });`,
  );
  write('icon.svg', '<svg xmlns="http://www.w3.org/2000/svg"/>');
  write(
    'index.html',
    '<!doctype html><link rel="icon" href="icon.svg"><script type="module" src="./main.js"></script>',
  );
});

function withEsbuild() {
  const site = scratchDirectory();
  const flags = ['main.js', 'worker.js', '--bundle', '--format=esm', `--outdir=${site}`];
  execute(join(ROOT, 'node_modules/.bin/esbuild'), flags, { cwd: project });
  for (const name of ['index.html', 'icon.svg']) cpSync(join(project, name), join(site, name));
  return site;
}

function withVite() {
  execute(process.execPath, [join(ROOT, 'node_modules/vite/bin/vite.js'), 'build'], { cwd: project });
  return join(project, 'dist');
}

describe.skipIf(!hasChromium)('the packed package in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  async function visit(directory, policy, use) {
    const site = await serveDirectory(directory, { policy });
    await use(await openPage(browser, site.url)).finally(site.close);
  }

  test.each([
    ['esbuild', withEsbuild],
    ['Vite', withVite],
  ])('bundles with %s, unconfigured, and verifies in a page and in a Worker', (_, bundle) =>
    // Vite inlines the test's own icon.
    visit(bundle(), POLICY.replace('img-src', 'img-src data:'), async ({ page, problems }) => {
      expect(await page.evaluate('inPage()')).toEqual(GOOD);
      expect(await page.evaluate('inWorker()')).toEqual(GOOD);
      expect(problems).toEqual([]);
    }),
  );

  test('names the error under a policy that forbids WebAssembly', () =>
    visit(withEsbuild(), POLICY.replace(" 'wasm-unsafe-eval'", ''), async ({ page }) => {
      const named = {
        name: 'LeafsignError',
        code: 'WASM_UNAVAILABLE',
        message: expect.stringContaining("allow 'wasm-unsafe-eval'"),
      };
      expect(await page.evaluate('inPage()')).toEqual(named);
      expect(await page.evaluate('inWorker()')).toEqual(named);
    }));

  test('takes precompiled modules in a runtime that compiles none', () => {
    const site = withEsbuild();
    const worker = join(site, 'worker.js');
    const noCompiler =
      "WebAssembly.compile = WebAssembly.Module = () => { throw new Error('no compiler'); };";
    writeFileSync(worker, noCompiler + readFileSync(worker, 'utf8'));
    for (const name of ['mss', 'sha256']) {
      const script = `process.stdout.write(require.resolve('leafsign/wasm/${name}.wasm'))`;
      cpSync(execute(process.execPath, ['-e', script], { cwd: project }), join(site, `${name}.wasm`));
    }
    return visit(site, POLICY, async ({ page }) => {
      expect(await page.evaluate('inWorker()')).toMatchObject({ code: 'WASM_UNAVAILABLE' });
      const provided = `(async () => inWorker({
        mss: await WebAssembly.compileStreaming(fetch('mss.wasm')),
        sha256: await WebAssembly.compileStreaming(fetch('sha256.wasm')),
      }))()`;
      expect(await page.evaluate(provided)).toEqual(GOOD);
    });
  });
});

test('verify from leafsign/mss takes at most 9 KB, with no other scheme and no signing code', async () => {
  const { outputFiles } = await build({
    stdin: { contents: "export { verify } from 'leafsign/mss';", resolveDir: project },
    ...{ bundle: true, minify: true, format: 'esm', write: false },
  });
  const bundle = outputFiles[0].text;
  expect(gzipSync(bundle).length).toBeLessThanOrEqual(9000);

  const embedded = bundle
    .split('"')
    .filter((literal) => literal.startsWith(pack(text('\0asm'))))
    .map((literal) => Buffer.from(unpack(JSON.parse(`"${literal}"`))));
  const module = readFileSync(join(installed, 'wasm/modules/mss.wasm'));
  expect(embedded).toEqual([module]);
  const exported = WebAssembly.Module.exports(new WebAssembly.Module(module)).map(({ name }) => name);
  expect(exported).toContain('finish');
  expect(exported.join()).not.toMatch(/sign|key/i);
  for (const file of readdirSync(join(ROOT, 'src/schemes/families'))) {
    if (file !== 'mss.ts') expect(bundle).not.toContain(file.replace('.ts', '-'));
  }
  expect(bundle).not.toMatch(/KEY_EXHAUSTED|RESERVED_MESSAGE|LEAFSIGN SIGNATURE|node:/);
});
