import { leafComputations, type TraversalShape } from 'leafsign';
import { type JSX, h as svg } from 'preact';
import { count } from '../common/text.js';

export interface Leakage {
  readonly perLeaf: Uint8Array;
  readonly total: number;
  readonly most: number;
}

export function measureLeakage(shape: TraversalShape): Leakage {
  const perLeaf = new Uint8Array(2 ** shape.height);
  let total = 0;
  let most = 0;
  for (let leaf = 0; leaf < perLeaf.length; leaf++) {
    const computations = leafComputations(shape, leaf);
    perLeaf[leaf] = computations;
    total += computations;
    most = Math.max(most, computations);
  }
  return { perLeaf, total, most };
}

const PLOT = { left: 28, right: 6, top: 10, height: 150, bottom: 24 };
const ROOM_FOR_THREE_LABELS = 320;

/** Where several leaves share a column, the pale bar is their maximum and the solid one their mean. */
export function drawLeakage(
  { perLeaf, most }: Leakage,
  name: string,
  top: number,
  width: number,
): JSX.Element {
  const plotWidth = width - PLOT.left - PLOT.right;
  const columns = Math.min(perLeaf.length, 2 ** Math.floor(Math.log2(Math.max(1, plotWidth))));
  const group = perLeaf.length / columns;
  const xOf = (share: number): number => PLOT.left + share * plotWidth;
  const yOf = (value: number): number => PLOT.top + PLOT.height * (1 - value / top);

  const bars = (kind: string, summarise: (leaves: Uint8Array) => number): JSX.Element => {
    let d = `M${xOf(0)},${yOf(0)}`;
    for (let column = 0; column < columns; column++) {
      const value = summarise(perLeaf.subarray(column * group, (column + 1) * group));
      d += `V${yOf(value).toFixed(1)}H${xOf((column + 1) / columns).toFixed(1)}`;
    }
    return svg('path', { d: `${d}V${yOf(0)}Z`, class: kind });
  };

  const axes: JSX.Element[] = [];
  for (let value = 0; value <= top; value += top > 10 ? 4 : top > 4 ? 2 : 1) {
    axes.push(
      svg('line', { x1: xOf(0), x2: xOf(1), y1: yOf(value), y2: yOf(value), class: 'grid' }),
      svg('text', { x: PLOT.left - 7, y: yOf(value) + 4, 'text-anchor': 'end' }, String(value)),
    );
  }
  for (const [share, anchor] of [
    [0, 'start'],
    [0.5, 'middle'],
    [1, 'end'],
  ] as const) {
    if (share === 0.5 && plotWidth < ROOM_FOR_THREE_LABELS) continue;
    const leaf = Math.min(share * perLeaf.length, perLeaf.length - 1);
    axes.push(svg('text', { x: xOf(share), y: yOf(0) + 17, 'text-anchor': anchor }, `leaf ${count(leaf)}`));
  }
  const label = `${name} traversal: no leaf of ${count(perLeaf.length)} is computed more than ${most} times.`;
  return svg(
    'svg',
    { width, height: PLOT.top + PLOT.height + PLOT.bottom, class: 'chart', role: 'img', 'aria-label': label },
    ...axes,
    bars('most', (leaves) => leaves.reduce((a, b) => Math.max(a, b))),
    bars('mean', (leaves) => leaves.reduce((a, b) => a + b) / group),
    svg('line', { x1: xOf(0), x2: xOf(1), y1: yOf(most), y2: yOf(most), class: 'limit' }),
  );
}
