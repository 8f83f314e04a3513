export { attach, prepare, signerFrom } from './shared/node-signing.js';
export * from './signing.js';
