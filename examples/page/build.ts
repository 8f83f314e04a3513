import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Metafile } from 'esbuild';

const PAGE = fileURLToPath(new URL('.', import.meta.url));
const IMAGES = join(PAGE, '../../avr-firmware/images');

/** Writes the whole static site into a directory. `leafsign` resolves through the package's exports. */
export async function buildPage(directory: string): Promise<Metafile> {
  cpSync(join(PAGE, 'static'), directory, { recursive: true });
  const images = readdirSync(IMAGES).filter((name) => /^atmega(2560|328p)-.*\.hex$/.test(name));
  for (const name of images) cpSync(join(IMAGES, name), join(directory, 'images', name));
  const { metafile } = await build({
    absWorkingDir: PAGE,
    entryPoints: {
      main: 'src/main.tsx',
      'verify-worker': 'src/verify/worker.ts',
      'board-worker': 'src/board/worker.ts',
      style: 'src/style.css',
    },
    define: { IMAGE_FILES: JSON.stringify(images.join(' ')) },
    jsx: 'automatic',
    jsxImportSource: 'preact',
    outdir: directory,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
    // The package's entries name chunks that they take nothing from.
    logOverride: { 'ignored-bare-import': 'silent' },
  });
  return metafile;
}
