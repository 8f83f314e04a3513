import type { TreeStore } from 'leafsign/device';
import { bytesOf } from '../common/download.js';

const open = (): Promise<Cache> => caches.open('leafsign/v1/trees');

/** In the browser's cache storage, where a large tree takes no room from the record of indices. */
export const browserTrees: TreeStore = {
  async get(name) {
    const found = await (await open()).match(`/trees/${name}`);
    return found && bytesOf(await found.blob());
  },
  set: async (name, tree) => (await open()).put(`/trees/${name}`, new Response(tree.slice())),
};
