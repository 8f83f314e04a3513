// Rewrites the figures of a page of the manual.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/process.mjs';
import { formatTable, formatTime, goalTable } from './report.js';
import type { Results, Table } from './run.js';

const MARKER = '<!-- The benchmark writes everything below. -->';

/** One row for each comparison, with ours first. */
function timesTable(timings: Results['timings']): Table {
  const rows = timings.map(({ title, contenders }) => [
    title,
    Object.entries(contenders)
      .map(([name, { median }]) => `${name} ${formatTime(median)}`)
      .join('; '),
  ]);
  return { title: 'Times', columns: ['Work', 'Medians'], rows };
}

export function writeDocument(path: string, machine: string, suites: readonly Results[]): void {
  const page = join(ROOT, path);
  const [introduction] = readFileSync(page, 'utf8').split(MARKER);
  const tables = [
    goalTable(suites.flatMap(({ goals }) => goals)),
    timesTable(suites.flatMap(({ timings }) => timings)),
    ...suites.flatMap((results) => results.tables),
  ];
  const parts = [
    `${introduction}${MARKER}\n\n## Figures\n\nMeasured on: ${machine}.\n`,
    ...suites.flatMap(({ skipped }) => skipped.map((what) => `Skipped: ${what}.\n`)),
    ...tables.filter(({ rows }) => rows.length).map((table) => formatTable(table, { padded: false })),
  ];
  writeFileSync(page, parts.join('\n'));
}
