// Ends a run with what was skipped, each under the condition in its source that skipped it.
import { appendFileSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';

/** The reason that the test was given, or else each condition on it and on the suites around it. */
function reasonFor(test, lines) {
  const given = test.result().note ?? test.meta().whySkipped;
  if (given) return given;
  const conditions = new Set();
  for (let task = test; task.location; task = task.parent) {
    // A table of cases can lie between the condition and the place that vitest reports.
    const start = lines.findLastIndex(
      (line, at) => at < task.location.line && /^\s*(it|test|describe)\b/.test(line),
    );
    const found =
      /^\s*(?:it|test|describe)[.\w\s]*\.(skip|run)If\(\s*(.*?),?\s*\)\s*(?:\(|\.each|\.for)/s.exec(
        lines.slice(start, start + 5).join('\n'),
      );
    if (found) conditions.add(`${found[1] === 'skip' ? 'skipped if' : 'runs only if'} ${found[2]}`);
  }
  return [...conditions].reverse().join('; ') || 'its suite did not start';
}

export default class SkipReport {
  onTestRunEnd(modules) {
    const counts = new Map();
    for (const module of modules) {
      const lines = readFileSync(module.moduleId, 'utf8').split('\n');
      for (const test of module.children.allTests('skipped')) {
        const what = `${relative(process.cwd(), module.moduleId)}: ${reasonFor(test, lines)}`;
        counts.set(what, (counts.get(what) ?? 0) + 1);
      }
    }
    const report = [...counts]
      .map(([what, count]) => `${what} (${count})\n`)
      .sort()
      .join('');
    if (process.env.LEAFSIGN_SKIP_REPORT) appendFileSync(process.env.LEAFSIGN_SKIP_REPORT, report);
  }
}
