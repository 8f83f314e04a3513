// Builds the addons that the package carries, as far as this machine's compilers allow, and says what is left out.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildAddons, HOST, nameOf, PACKAGED, prebuiltFolder } from './lib/addons.mjs';
import { isInstalled, ROOT } from './lib/process.mjs';

/** @param {import('./lib/addons.mjs').Target} target @returns {Promise<string | undefined>} */
async function whyLeftOut(target) {
  rmSync(prebuiltFolder(target), { recursive: true, force: true });
  if (target !== HOST && !isInstalled(target.compiler)) return `${target.compiler} is not installed`;
  try {
    await buildAddons(target);
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
  if (existsSync(join(prebuiltFolder(target), 'leafsign.node'))) return undefined;
  return 'it would need libraries that other machines may lack';
}

const lines = [];
for (const target of PACKAGED) {
  const reason = await whyLeftOut(target);
  if (reason) console.error(`leafsign: the package will carry no addon for ${nameOf(target)} (${reason})`);
  lines.push(`${nameOf(target)}: ${reason ? `left out (${reason})` : 'included'}\n`);
}
// npm hides what is printed during an install from git.
mkdirSync(join(ROOT, 'prebuilds'), { recursive: true });
writeFileSync(join(ROOT, 'prebuilds/contents.txt'), lines.join(''));
