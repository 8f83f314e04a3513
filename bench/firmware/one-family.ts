import { verifyFirmware } from 'leafsign/slh-dsa-sha2';
import type { Check } from './job.js';

export const check: Check = (firmware, { signature, trust }) =>
  verifyFirmware({ firmware, signature, trust });
