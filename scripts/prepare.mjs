// Runs before the package is packed, or installed from git. A missing compiler only costs an addon.
await import('./build-prebuilds.mjs');
await import('./build-js.mjs');

export {};
