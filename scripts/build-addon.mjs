// Builds this machine's addons in build/, and the copies of them that the package carries.
import { buildAddons, HOST } from './lib/addons.mjs';

await buildAddons(HOST);
