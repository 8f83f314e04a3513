// WebCrypto's digest in a Worker, for an image that would hold a page's thread too long.
import { digestHere, type WebDigest } from './hashing.js';

const SCRIPT =
  'postMessage(0); onmessage = ({ data }) => crypto.subtle.digest(...data).then(postMessage, reportError);';

/** Where a content security policy forbids the Worker, the page waits after all. */
export const digestAside: WebDigest = (name, bytes, isSpare) => {
  // A Buffer's `slice` is a view, so the Worker would take the caller's own memory.
  const copy = isSpare ? bytes : new Uint8Array(bytes);
  const url = URL.createObjectURL(new Blob([SCRIPT], { type: 'text/javascript' }));
  let worker: Worker | undefined;
  return new Promise<ArrayBuffer>((resolve, reject) => {
    worker = new Worker(url);
    worker.onerror = reject;
    // The copy is handed over only once the Worker is known to run.
    worker.onmessage = ({ data }) =>
      data ? resolve(data) : worker?.postMessage([name, copy], [copy.buffer]);
  })
    .catch((error) => (copy.length ? digestHere(name, copy) : Promise.reject(error)))
    .finally(() => {
      worker?.terminate();
      URL.revokeObjectURL(url);
    });
};
