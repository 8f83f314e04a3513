import { type Cell, type Goal, type Results, ratio, type Table } from './run.js';

export function formatNumber(value: number): string {
  return value.toLocaleString(
    'en-US',
    Math.abs(value) >= 1000
      ? { maximumFractionDigits: 0 }
      : { maximumSignificantDigits: Number.isInteger(value) ? 4 : 3 },
  );
}

export function formatTime(nanoseconds: number): string {
  const [scale, unit] = (
    [
      [1e9, 's'],
      [1e6, 'ms'],
      [1e3, 'µs'],
    ] as const
  ).find(([size]) => nanoseconds >= size) ?? [1, 'ns'];
  return `${formatNumber(nanoseconds / scale)} ${unit}`;
}

/** Markdown. Padded, it also reads well in a terminal. */
export function formatTable({ title, columns, rows }: Table, { padded = true } = {}): string {
  const show = (cell: Cell): string => (typeof cell === 'number' ? formatNumber(cell) : cell);
  const lines = [columns, ...rows.map((row) => row.map(show))];
  const widths = columns.map((_, i) => (padded ? Math.max(...lines.map((line) => line[i]?.length ?? 0)) : 1));
  const format = (line: readonly string[]): string =>
    `| ${widths.map((width, i) => (line[i] ?? '').padEnd(width)).join(' | ')} |`;
  const rule = format(widths.map((width) => '-'.repeat(width)));
  return [`### ${title}`, '', format(columns), rule, ...lines.slice(1).map(format), ''].join('\n');
}

export function goalTable(goals: readonly Goal[]): Table {
  const amount = (value: number, unit: string): string =>
    `${formatNumber(value)}${unit === '×' ? '' : ' '}${unit}`;
  return {
    title: 'Goals',
    columns: ['Work', 'Kernels', 'Measured', 'Goal', 'Met'],
    rows: goals.map(({ label, value, bound, target, unit, met, kernels }) => [
      label,
      kernels,
      amount(value, unit),
      `${bound} ${amount(target, unit)}`,
      met ? 'yes' : 'NO',
    ]),
  };
}

export function formatResults({ timings, tables, skipped }: Results): string {
  const timingTables = timings.map(({ title, contenders }) => {
    const [first] = Object.values(contenders);
    const rows = Object.entries(contenders).map(([name, timing]) => [
      name,
      formatTime(timing.median),
      formatTime(timing.best),
      `${Math.round(timing.spread * 100)}%`,
      `${formatNumber(ratio(timing, first ?? timing))}×`,
    ]);
    return { title, columns: ['', 'Median', 'Best', 'Spread', 'Over the first row'], rows };
  });
  return [
    ...[...timingTables, ...tables].map((table) => formatTable(table)),
    ...skipped.map((what) => `Skipped: ${what}\n`),
  ].join('\n');
}
