/** Long work pauses this often. */
export const TURN_MS = 8;

/** Lets timers, input and painting run. A page delays nested timers, but not messages. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === 'function') return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** Gives a queue for many short jobs, which would otherwise all run before the event loop does. */
export function takeTurns(): <Result>(job: () => Result | Promise<Result>) => Promise<Result> {
  let queue: Promise<unknown> = Promise.resolve();
  let spent = 0;
  return (job) => {
    const result = queue.then(async () => {
      if (spent > TURN_MS) {
        spent = 0;
        await nextTurn();
      }
      const began = performance.now();
      try {
        return await job();
      } finally {
        spent += performance.now() - began;
      }
    });
    queue = result.catch(() => {});
    return result;
  };
}
