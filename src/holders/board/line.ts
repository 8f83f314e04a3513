export const BAUD_RATE = 115200;

export interface LineListener {
  onBytes(bytes: Uint8Array): void;
  onLost(cause: unknown): void;
}

/** An open serial port, whichever kind it is. */
export interface Line {
  /** False where DTR can't be set, as on a pseudo-terminal: then opening has reset nothing. */
  readonly hasModemLines: boolean;
  /** Drives DTR and RTS together, whose rise resets an Arduino. Never fails. */
  setModemLines(isAsserted: boolean): Promise<unknown>;
  write(bytes: Uint8Array): Promise<void>;
  /** Never fails, even once the device is gone. */
  close(): Promise<void>;
}

export const succeeds = (work: () => unknown): Promise<boolean> =>
  Promise.resolve()
    .then(work)
    .then(
      () => true,
      () => false,
    );
