import { type JSX, h as svg } from 'preact';
import { count } from '../common/text.js';

/** Leaves before `leaf` are spent. It equals 2^height when all are. */
export interface TreeView {
  readonly height: number;
  readonly leaf: bigint;
}

interface TreeNode {
  readonly level: number;
  readonly index: bigint;
  readonly children: readonly TreeNode[];
  /** The middle, in leaf widths. */
  readonly x: number;
}

const FOLDED_WIDTH = 2;
const MARGIN = 10;

/** Opens the path and a block of `2^openLevels` leaves around it. Every other subtree stays folded. */
function layOut({ height, leaf }: TreeView, openLevels: number): { root: TreeNode; span: number } {
  const last = (1n << BigInt(height)) - 1n;
  const focus = leaf > last ? last : leaf;
  let span = 0;
  const place = (level: number, index: bigint): TreeNode => {
    const above = Math.max(level, openLevels);
    if (level > 0 && index >> BigInt(above - level) === focus >> BigInt(above)) {
      const [left, right] = [place(level - 1, 2n * index), place(level - 1, 2n * index + 1n)];
      return { level, index, children: [left, right], x: (left.x + right.x) / 2 };
    }
    const width = level ? FOLDED_WIDTH : 1;
    span += width;
    return { level, index, children: [], x: span - width / 2 };
  };
  const root = place(height, 0n);
  return { root, span };
}

function describeTree({ height, leaf }: TreeView): string {
  const leaves = 1n << BigInt(height);
  const spent = `Merkle tree of height ${height}: ${count(leaf)} of ${count(leaves)} leaves spent.`;
  return leaf < leaves
    ? `${spent} Leaf ${count(leaf)} has ${height} nodes on its authentication path.`
    : spent;
}

export function drawTree(view: TreeView, width: number): JSX.Element {
  const { height, leaf } = view;
  const isWide = width > 520;
  const { root, span } = layOut(view, height <= (isWide ? 6 : 4) ? height : isWide ? 4 : 3);
  const unit = (width - 2 * MARGIN) / span;
  const rise = Math.min(38, 230 / height);
  const radius = Math.max(2, Math.min(5.5, unit * 0.36, rise * 0.4));
  const xOf = (node: TreeNode): number => MARGIN + node.x * unit;
  const yOf = (level: number): number => MARGIN + (height - level) * rise;
  const isOnPath = (node: TreeNode): boolean => node.index === leaf >> BigInt(node.level);
  const shapes: JSX.Element[] = [];
  const dots: JSX.Element[] = [];

  const visit = (node: TreeNode): void => {
    const [x, y, level] = [xOf(node), yOf(node.level), BigInt(node.level)];
    const [first, last] = [node.index << level, ((node.index + 1n) << level) - 1n];
    const title = (): JSX.Element =>
      svg('title', {}, level ? `Leaves ${count(first)} to ${count(last)}` : `Leaf ${count(first)}`);
    const use = isOnPath(node) ? 'current' : last < leaf ? 'spent' : 'unused';
    for (const child of node.children) {
      const ends = { x1: x, y1: y, x2: xOf(child), y2: yOf(child.level) };
      shapes.push(svg('line', { ...ends, class: isOnPath(child) ? 'edge path' : 'edge' }));
      visit(child);
    }
    if (!node.children.length) {
      const half = (unit * (level ? FOLDED_WIDTH : 1)) / 2 - Math.min(1.5, unit / 8);
      const base = { x: x - half, y: yOf(0) + 10, width: 2 * half, height: 14, rx: 2 };
      shapes.push(svg('rect', { ...base, class: `leaf ${use}` }, title()));
      const points = `${x},${y} ${x + half},${yOf(0) + 6} ${x - half},${yOf(0) + 6}`;
      if (level) shapes.push(svg('polygon', { points, class: `folded ${use}` }, title()));
    }
    const isSibling = node.level < height && (node.index ^ 1n) === leaf >> level;
    const role = isSibling ? 'sibling' : isOnPath(node) ? 'path' : 'plain';
    const r = role === 'plain' ? radius * 0.55 : role === 'path' ? radius * 0.75 : radius;
    dots.push(svg('circle', { cx: x, cy: y, r, class: `node ${role}` }, title()));
  };
  visit(root);
  const size = { width, height: yOf(0) + 26 };
  return svg(
    'svg',
    { ...size, class: 'tree', role: 'img', 'aria-label': describeTree(view) },
    ...shapes,
    ...dots,
  );
}

export function heightOf(capacity: bigint): number {
  return (capacity - 1n).toString(2).length;
}
