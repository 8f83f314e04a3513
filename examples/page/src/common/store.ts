import { useLayoutEffect, useReducer } from 'preact/hooks';

/** A panel's one state. It is replaced, never edited, and the panel's whole view is drawn from it. */
export class Store<State extends object> {
  readonly #listeners = new Set<() => void>();

  constructor(public state: State) {}

  set(state: State): void {
    this.state = state;
    for (const listener of [...this.#listeners]) listener();
  }

  update(fields: Partial<State>): void {
    this.set({ ...this.state, ...fields });
  }

  /** Gives the function that stops it. */
  watch(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

export function useStore<State extends object>(store: Store<State>): State {
  const [, redraw] = useReducer<number, void>((turn) => turn + 1, 0);
  useLayoutEffect(() => store.watch(redraw), [store]);
  return store.state;
}
