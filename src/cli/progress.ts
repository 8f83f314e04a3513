import type { SingleBar } from 'cli-progress';
import type { Progress } from '../entries/node.js';
import { notice } from './output.js';

/** Work that ends sooner shows nothing. */
const QUIET_MS = 300;
/** Work that will take longer says so, even in a log. */
const LONG_SECONDS = 10;

export function formatDuration(seconds: number): string {
  const units = [
    ['days', 86400],
    ['hours', 3600],
    ['minutes', 60],
  ] as const;
  const [unit, size] = units.find(([, length]) => seconds >= 2 * length) ?? ['seconds', 1];
  return `${Math.ceil(seconds / size)} ${unit}`;
}

/** Runs `work` with a progress bar on a terminal, and an early estimate if it will be long and has had none. */
export async function withProgress<Result>(
  label: string,
  work: (onProgress: (progress: Progress) => void) => Promise<Result>,
  { hasEstimated = false } = {},
): Promise<Result> {
  const bars = process.stderr.isTTY ? (await import('cli-progress')).default : undefined;
  let began = performance.now();
  let bar: SingleBar | undefined;
  const stop = (): void => {
    bar?.stop();
    bar = undefined;
  };
  return work(({ fraction, secondsLeft }) => {
    if (fraction === 0 && !bar) began = performance.now();
    if (fraction >= 1) return stop();
    if (performance.now() - began < QUIET_MS) return;
    if (!hasEstimated && secondsLeft !== undefined) {
      hasEstimated = true;
      if (secondsLeft > LONG_SECONDS)
        notice(`${label.toLowerCase()} will take about ${formatDuration(secondsLeft)}`);
    }
    if (!bars) return;
    const left = secondsLeft === undefined ? '' : `${formatDuration(secondsLeft)} left`;
    if (!bar) {
      bar = new bars.SingleBar(
        { format: `${label} {bar} {percentage}% {left}`, barsize: 30, clearOnComplete: true, linewrap: true },
        bars.Presets.shades_classic,
      );
      bar.start(1000, 0, { left });
    }
    bar.update(Math.floor(fraction * 1000), { left });
  }).finally(stop);
}
