import { LeafsignError } from '../entries/node.js';

export function invalid(message: string): never {
  throw new LeafsignError('INVALID_ARGUMENT', message);
}
