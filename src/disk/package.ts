// The files that the installed package carries beside its JavaScript.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A path within the installed package, wherever a bundler has put this code. */
export function packagePath(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('leafsign/package.json')), path);
}

function addonFiles(name: string): string[] {
  try {
    return ['build', `prebuilds/${process.platform}-${process.arch}`]
      .map((folder) => packagePath(`${folder}/${name}.node`))
      .filter((path) => existsSync(path));
  } catch {
    // A bundle has left the package behind.
    return [];
  }
}

/** Loads the addon that was built on this machine, or else the package's. `failures` is for those that are there. */
export function loadAddon<Exports>(name: string): { addon?: Exports; failures: string[] } {
  const failures: string[] = [];
  for (const path of addonFiles(name)) {
    try {
      return { addon: createRequire(import.meta.url)(path) as Exports, failures };
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  return { failures };
}
