// Runs one comparison of JavaScript and WebAssembly verifiers in Node and in headless Chromium.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { isInstalled, ROOT } from '../../scripts/lib/process.mjs';
import { hasPeer, PEERS } from '../../scripts/tools/bench-peers.mjs';
import { bundle, evaluate, type Files, withChromium, withServer } from '../lib/browser.js';
import { type Run, ratio, type Timing } from '../lib/run.js';
import { loadPeers, type Signed, timeVerifiers } from './portable.js';

type Timings = Record<string, Timing>;

const FOLDERS = {
  rust: join(PEERS.rust, 'pkg'),
  liboqs: join(PEERS.liboqs, 'node_modules/@oqs/liboqs-js'),
};

async function inNode(module: URL, signed: Signed): Promise<Timings> {
  const urls = { rust: pathToFileURL(FOLDERS.rust).href, liboqs: pathToFileURL(FOLDERS.liboqs).href };
  const peers = await loadPeers(urls, readFileSync(join(FOLDERS.rust, 'peers_bg.wasm')));
  return timeVerifiers((await import(module.href)).default, peers, signed);
}

async function bundlePage(module: URL, { scheme, publicKey, message, signature }: Signed): Promise<string> {
  const contents = `
    import verifiers from ${JSON.stringify(fileURLToPath(module))};
    import { loadPeers, timeVerifiers } from './bench/peers/portable.ts';
    const rustModule = await (await fetch('/rust/peers_bg.wasm')).arrayBuffer();
    export default await timeVerifiers(verifiers, await loadPeers({ rust: '/rust', liboqs: '/liboqs' }, rustModule), {
      scheme: '${scheme}',
      publicKey: new Uint8Array([${publicKey.join()}]),
      message: new Uint8Array([${message.join()}]),
      signature: new Uint8Array([${signature.join()}]),
    });`;
  return bundle({ stdin: { contents, resolveDir: ROOT }, external: ['/rust/*', '/liboqs/*'] });
}

async function inChromium(module: URL, signed: Signed): Promise<Timings> {
  const script = await bundlePage(module, signed);
  const files: Files = (url) => {
    const [, first = '', ...rest] = url.split('/');
    if (first !== 'rust' && first !== 'liboqs') return script;
    const path = join(FOLDERS[first], ...rest);
    return existsSync(path) ? readFileSync(path) : undefined;
  };
  return withServer(files, (origin) =>
    withChromium((browser) =>
      evaluate<Timings>(browser, origin, "import('/page.js').then((module) => module.default)"),
    ),
  );
}

/**
 * `module` exports `Verifiers`, one of them named leafsign. The goal is to be `target` times as fast
 * as the fastest of the others, in each runtime.
 */
export async function compareWasmVerifiers(
  run: Run,
  module: URL,
  signed: Signed,
  target?: number,
): Promise<void> {
  for (const [runtime, time] of Object.entries({ Node: inNode, Chromium: inChromium })) {
    const title = `${signed.scheme}: WebAssembly verify in ${runtime}`;
    if (!hasPeer('rust') || !hasPeer('liboqs') || (time === inChromium && !isInstalled('chromium'))) {
      run.skip(`${title}, as the peers or the browser are not installed`);
      continue;
    }
    const contenders = await time(module, signed);
    run.results.timings.push({ title, contenders });
    const { leafsign, ...others } = contenders;
    if (!target || !leafsign) continue;
    const lead = Math.min(...Object.values(others).map((peer) => ratio(peer, leafsign)));
    run.goal(`${title}, against the fastest peer`, lead, 'at least', target);
  }
}
