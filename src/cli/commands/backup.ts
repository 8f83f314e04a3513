import { type Define, examples } from '../command.js';
import { defineSplitting } from './split.js';

export const define: Define = (program) => {
  const command = program
    .command('backup <key>')
    .description('move unused indices into a second key file, to keep in reserve');
  examples(command, 'backup release.key --count 100 --out reserve.key');
  defineSplitting(command, 'Keep it offline, and restore it once only.');
};
