// npm run bench -- [SUITE…] [--json] [--docs]
import { fork } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { backend } from 'leafsign/node';
import { writeDocument } from './lib/document.js';
import { formatResults, formatTable, goalTable } from './lib/report.js';
import type { Results } from './lib/run.js';

/** A suite gets its own process, since the heap that one leaves behind slows the next. */
function runAlone(name: string): Promise<Results> {
  return new Promise((resolve, reject) => {
    fork(new URL('lib/one-suite.ts', import.meta.url), [name], { serialization: 'advanced' })
      .on('message', resolve)
      .on('error', reject)
      .on('close', () => reject(new Error(`The suite "${name}" failed.`)));
  });
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { json: { type: 'boolean' }, docs: { type: 'boolean' } },
});
const known = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites are ${known.join(', ')}.`);
  process.exit(2);
}

if (values.docs && positionals.length) {
  console.error('--docs rewrites the whole page, so it runs every suite.');
  process.exit(2);
}

const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}, kernels ${backend().kernels.join(' ')}`;
const suites: Record<string, Results> = {};
console.error(machine);
for (const name of positionals.length ? positionals : known) {
  console.error(`Running ${name}`);
  suites[name] = await runAlone(name);
  if (!values.json) console.log(formatResults(suites[name]));
}
const goals = Object.values(suites).flatMap((results) => results.goals);
console.log(values.json ? JSON.stringify({ machine, suites }, null, 2) : formatTable(goalTable(goals)));
if (values.docs) writeDocument(machine, suites);
