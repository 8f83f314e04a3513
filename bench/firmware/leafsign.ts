import { verifyFirmware } from 'leafsign';
import type { Check } from './job.js';

export const check: Check = (firmware, { signature, trust }) =>
  verifyFirmware({ firmware, signature, trust });
