// npm run board -- --mcu atmega2560 --image mss --link PATH
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option, program } from 'commander';
import { IMAGE_FAMILIES } from './port.js';
import { type BoardOptions, SIMAVR_CHIPS, startBoard } from './simavr.js';

const options = program
  .name('npm run board --')
  .description('Runs a blank simulated board on a pseudo-terminal, until it is interrupted.')
  .addOption(new Option('--mcu <chip>', 'the chip').choices(SIMAVR_CHIPS).default('atmega2560'))
  .addOption(new Option('--image <family>', 'the firmware').choices(IMAGE_FAMILIES).default('mss'))
  .requiredOption('--link <path>', 'where to link the terminal')
  .option('--eeprom <file>', 'keep the EEPROM, and so the key, in this file')
  .addOption(
    new Option('--bootloader [optiboot]', "add the Mega's or old Nano's bootloader, or the Uno's").choices([
      'optiboot',
    ]),
  )
  .option('--blank', 'start with no firmware, as a new Arduino does')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<BoardOptions & { readonly blank?: boolean }>();

/** npm runs scripts in the project's root, which is not where the user typed the path. */
const typed = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

try {
  const { mcu, blank, bootloader } = options;
  const image = blank ? undefined : options.image;
  if (blank && !bootloader) throw new Error('--blank needs --bootloader');
  if (image && !existsSync(new URL(`../images/${mcu}-${image}.hex`, import.meta.url))) {
    throw new Error(`the ${mcu} has no ${image} image`);
  }
  const link = typed(options.link);
  const board = await startBoard({
    ...options,
    image,
    link,
    eeprom: options.eeprom && typed(options.eeprom),
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void board.unplug());
  console.log(`A simulated ${mcu} with ${image ? `the ${image}` : 'no'} image is ready at ${link}`);
  process.exitCode = (await board.ended) ?? 0;
} catch (error) {
  console.error(`Cannot start the board: ${(error as Error).message}`);
  process.exitCode = 2;
}
