import type { JSX, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { drawTree, type TreeView } from './tree-picture.js';

/** Draws in real pixels, so that text keeps its size at any width. */
export function Frame({ id, draw }: { id?: string; draw(width: number): JSX.Element }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    // Drawing changes the frame's height, which must not happen inside its own observer.
    const observer = new ResizeObserver(() =>
      requestAnimationFrame(() => setWidth(frame.current?.clientWidth ?? 0)),
    );
    observer.observe(frame.current as HTMLElement);
    setWidth(frame.current?.clientWidth ?? 0);
    return () => observer.disconnect();
  }, []);
  return (
    <div id={id} ref={frame}>
      {width > 0 && draw(width)}
    </div>
  );
}

export function Swatches({ of }: { of: Record<string, string> }): VNode {
  return (
    <>
      {Object.entries(of).map(([kind, label]) => (
        <span>
          <i class={`swatch ${kind}`} />
          {label}
        </span>
      ))}
    </>
  );
}

export function TreeFigure({ id, current, ...view }: TreeView & { id: string; current: string }): VNode {
  return (
    <figure id={id}>
      <Frame draw={(width) => drawTree(view, width)} />
      <figcaption class="legend">
        <Swatches
          of={{
            spent: 'Spent',
            current,
            unused: 'Later leaves',
            sibling: 'Authentication path',
            folded: 'Folded subtree',
          }}
        />
      </figcaption>
    </figure>
  );
}
