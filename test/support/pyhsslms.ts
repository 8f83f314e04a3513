import { existsSync } from 'node:fs';
import { PYHSSLMS } from '../../scripts/tools/lms.mjs';
import { execute } from './native.js';

export const hasPyhsslms = existsSync(`${PYHSSLMS}.done`);

export function pyhsslms(operation, requests) {
  const env = { ...process.env, PYTHONPATH: PYHSSLMS };
  return JSON.parse(
    execute('python3', ['test/peers/hss.py', operation], { env, input: JSON.stringify(requests) }),
  );
}
