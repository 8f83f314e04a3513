import { mcubootImage, verifyMcuboot } from '../../entries/mcuboot.js';
import { mcubootRows } from '../container-report.js';
import { streamInput } from '../io.js';
import { notice } from '../output.js';
import { invalid } from '../refuse.js';
import { keysAndPolicy, verdictReport } from './foreign.js';
import type { Format } from './format.js';

const MOST_HEADER_BYTES = 1 << 16;

export const format: Format = {
  flags: ['release', 'counter', 'bytes', 'headerSize', 'headerReserved', 'signatureTlv', 'extract'],

  async job([file], { release, counter, headerSize, headerReserved, signatureTlv, bytes }) {
    if (release === undefined) invalid("give --release X.Y.Z, which is MCUboot's version of the image");
    const firmware = streamInput(file);
    const options = { release, counter, headerSize, headerReserved, signatureTlv, bytes, onWarning: notice };
    return {
      content: mcubootImage(firmware, options),
      room: (firmware.size ?? 0) + MOST_HEADER_BYTES,
      lines: ['Experimental: only MCUboot with its pull request 2707 reads this image'],
    };
  },

  async verify([file = ''], { headerSize, signatureTlv, extract }, requirements, keyFiles) {
    const input = { ...keysAndPolicy(requirements), image: streamInput(file), headerSize, signatureTlv };
    const { firmware, ...good } = await verifyMcuboot(input);
    return verdictReport({
      heading: `Good MCUboot image: ${file}`,
      json: { file, format: 'mcuboot', ...good },
      rows: mcubootRows(good),
      extraction: { to: extract, bytes: firmware, inputs: [file, ...keyFiles] },
    });
  },
};
