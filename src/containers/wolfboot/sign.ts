import { type OptionNames, takeOptions } from '../../base/arguments.js';
import { concat } from '../../base/bytes.js';
import { invalid } from '../../base/errors.js';
import { type Input, Source } from '../../base/source.js';
import {
  field,
  gatherPayload,
  requireWithin,
  secondsOf,
  sha256Of,
  toLittleEndian,
} from '../foreign/bytes.js';
import { WOLFBOOT_MAGIC } from '../identify.js';
import { type Signable, signable } from '../signable.js';
import { APPLICATION, aligned, numberField, PADDING, TAGS } from './image.js';
import { ALGORITHMS, wolfBootSettings } from './settings.js';

export interface WolfBootOptions {
  /** wolfBoot's version: it takes only an update with a higher one. */
  readonly counter: number;
  /** The bootloader's IMAGE_HEADER_SIZE. The default is the one that `wolfBootSettings` gives. */
  readonly headerSize?: number | undefined;
  /** The default is 1, the application. 0 is an update of wolfBoot itself. */
  readonly partition?: number | undefined;
  /** Without this the header has no timestamp. */
  readonly time?: Date | undefined;
  /** Takes the file even if it looks like Intel HEX, S-records or a signed image. */
  readonly bytes?: boolean | undefined;
}

const OPTIONS: OptionNames<WolfBootOptions> = {
  ...{ counter: true, headerSize: true, partition: true, time: true, bytes: true },
};

/** An image for wolfBoot, which `signAs` packs into its bytes. */
export function wolfBootImage(firmware: Input, options: WolfBootOptions): Signable<Uint8Array>;
export function wolfBootImage(
  firmware: Input,
  given: WolfBootOptions,
  ...stray: unknown[]
): Signable<Uint8Array> {
  const source = new Source(firmware, 'firmware');
  return signable(
    () =>
      source.during(async () => {
        const { counter, time, bytes, ...options } = takeOptions('wolfBootImage', given, OPTIONS, stray);
        if (counter === undefined) invalid('a wolfBoot image needs a counter, which is its version');
        return {
          // To wolfBoot, version 0 means that there is no image.
          version: numberField(TAGS.version, requireWithin('counter', counter, 1, 2 ** 32 - 1), 4),
          timestamp: time === undefined ? [] : numberField(TAGS.time, secondsOf(time), 8),
          partition: requireWithin('partition', options.partition ?? APPLICATION, 0, 15),
          headerSize: options.headerSize,
          payload: await gatherPayload(source, { name: 'wolfBoot', magic: WOLFBOOT_MAGIC }, bytes),
        };
      }),
    ({ version, timestamp, partition, headerSize, payload }, key) => {
      const { SIGN, IMAGE_HEADER_SIZE } = wolfBootSettings(key.scheme, headerSize);
      const start = aligned(WOLFBOOT_MAGIC, toLittleEndian(payload.length, 4), version);
      const typed = aligned(start, timestamp, field(TAGS.type, Uint8Array.of(partition, ALGORITHMS[SIGN])));
      const signedPart = aligned(typed, field(TAGS.keyHash, sha256Of(key.bytes)));
      const digest = sha256Of(signedPart, payload);
      const front = aligned(signedPart, field(TAGS.digest, digest));
      const image = concat(new Uint8Array(IMAGE_HEADER_SIZE).fill(PADDING), payload);
      return {
        message: digest,
        pack(signature) {
          image.set(concat(front, field(TAGS.signature, signature)));
          return image;
        },
      };
    },
  );
}
