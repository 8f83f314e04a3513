/// <reference lib="esnext.disposable" preserve="true" />

/** The method that `await using` calls. Where a browser lacks the symbol, esbuild and Babel look for this one. */
export const ASYNC_DISPOSE: typeof Symbol.asyncDispose = (Symbol.asyncDispose ??
  Symbol.for('Symbol.asyncDispose')) as typeof Symbol.asyncDispose;
