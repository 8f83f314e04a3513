// Runs the named suite, and sends its results to bench/main.ts.
import { Run, type Suite } from './run.js';

const { default: suite } = (await import(`../suites/${process.argv[2]}.ts`)) as { default: Suite };
const run = new Run();
await suite(run);
process.send?.(run.results, () => process.exit());
