#!/usr/bin/env node
// Node takes far longer to load and compile code than leafsign takes to verify. So `verify` is one
// script, which comes with its bytecode for the Node that built it (scripts/lib/command-bundle.mjs).
if (process.argv[2] === 'verify') {
  const { existsSync, readFileSync } = require('node:fs');
  const { Script } = require('node:vm');
  const filename = `${__dirname}/verify.cjs`;
  const bytecode = `${__dirname}/verify-${process.version}-${process.arch}.bytecode`;
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(
    require,
    __dirname,
  );
} else {
  import('../commands/main.js');
}
