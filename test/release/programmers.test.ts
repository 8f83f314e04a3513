// Whatever has no hazard gives the same image in avrdude, objcopy and srec_cat, or makes them fail.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isInstalled } from '../../scripts/lib/process.mjs';
import { BINCOPY } from '../../scripts/tools/images.mjs';
import { intelHexPieces, sRecordPieces } from '../../src/image/record-writer.js';
import { seeded } from '../support/bytes.js';
import { execute } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';
import { avrdude, flashOf, listingOf, objcopy, srecCat } from './programmers.js';
import { readRecords } from './support.js';
import { CHOICES, plain, written } from './variations.js';

const COMBINATIONS = Number(process.env.LEAFSIGN_COMBINATIONS ?? 40);
/** avrdude mostly sleeps. */
const FILES_AT_ONCE = 12;
const directory = scratchDirectory();
let files = 0;

/** The programs that took the file for the map, and those that took it for something else. */
async function verdicts(format, bytes, map) {
  const path = join(directory, `${files++}`);
  writeFileSync(path, bytes);
  const [letter, target] = format === 'intel' ? ['i', 'ihex'] : ['s', 'srec'];
  const isFlashed = (flash) => flash?.equals(flashOf(map) ?? Buffer.of());
  const isListed = (listing) => listing && listing === listingOf(map);
  const runs = {
    avrdude: avrdude(path, 'a').then(isFlashed),
    'avrdude with the format': avrdude(path, letter).then(isFlashed),
    objcopy: objcopy(path).then(isListed),
    'objcopy with the format': objcopy(path, target).then(isListed),
    srec_cat: srecCat(path, `-${format}`).then(isListed),
  };
  const results = await Promise.all(Object.values(runs));
  const having = (result) => Object.keys(runs).filter((_, i) => results[i] === result);
  return { agree: having(true), differ: having(false) };
}

/** Writes the plain file with each set of changes, and has everyone read it. */
async function judge(format, changeSets) {
  const outcomes = [];
  const queue = changeSets.values();
  const work = async () => {
    for (const changes of queue) {
      const { bytes, map } = written({ ...plain(format), ...changes });
      const { hazard, ...read } = readRecords(bytes);
      expect(read, JSON.stringify(changes)).toEqual(map);
      outcomes.push({ changes, hazard, ...(await verdicts(format, bytes, map)) });
    }
  };
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
  return outcomes;
}

const missed = (outcomes) => outcomes.filter(({ hazard, differ }) => !hazard && differ.length);

/** Files with a hazard need no judge, so the combinations are drawn from those without. */
function combinations(format) {
  const found = [];
  for (let seed = 0; found.length < COMBINATIONS; seed++) {
    const dice = seeded(`${format} ${seed}`, 64);
    const changes = Object.fromEntries(
      Object.entries(CHOICES[format]).flatMap(([name, values], i) =>
        dice[i] < 110 ? [[name, values[dice[32 + i] % values.length]]] : [],
      ),
    );
    if (!readRecords(written({ ...plain(format), ...changes }).bytes).hazard) found.push(changes);
  }
  return found;
}

const hasProgrammers = ['avrdude', 'objcopy', 'srec_cat'].every(isInstalled);

describe.skipIf(!hasProgrammers).each(['intel', 'motorola'])('%s records', (format) => {
  it('are read alike by all when plain, and as written by --extract', async () => {
    const { bytes, map } = written(plain(format));
    const extracted = Buffer.concat([...(format === 'intel' ? intelHexPieces : sRecordPieces)(map)]);
    for (const file of [bytes, extracted]) {
      expect(readRecords(file)).toEqual(map);
      expect((await verdicts(format, file, map)).agree).toHaveLength(5);
    }
  });

  it('have a hazard for each variation that misleads a program', async () => {
    const singles = Object.entries(CHOICES[format]).flatMap(([name, values]) =>
      values.slice(1).map((value) => ({ [name]: value })),
    );
    const wrapped = { crossing: true, start: 'segment after base' };
    const outcomes = await judge(format, [
      ...singles,
      format === 'intel' ? wrapped : { crossing: true, place: 'at 16 MiB' },
    ]);
    expect(missed(outcomes)).toEqual([]);

    // The judges can object: without its hazard, each of these would fail the test.
    const misleading = [
      { lineEnd: 'one CR' },
      { lineEnd: '\r' },
      { comment: 'before CR' },
      { comment: 'loose record' },
      { encoding: 'marked UTF-8' },
      { encoding: 'UTF-16LE' },
      format === 'intel' ? wrapped : { letters: 'one line lower' },
    ];
    const objected = outcomes.filter(({ differ }) => differ.length).map(({ changes }) => changes);
    expect(objected).toEqual(expect.arrayContaining(misleading));
  });

  it('mislead no program in seeded combinations without a hazard', async () => {
    const outcomes = await judge(format, combinations(format));
    expect(missed(outcomes)).toEqual([]);
    expect(outcomes.filter(({ agree }) => agree.length).length).toBeGreaterThan(COMBINATIONS / 2);
  });
});

it.skipIf(!hasProgrammers)(
  'has a hazard for text after the end that avrdude reads as the other format',
  async () => {
    const { bytes } = written({ ...plain('motorola'), after: 'loose record' });
    const path = join(directory, 'renamed.hex');
    writeFileSync(path, bytes);
    expect((await avrdude(path, 'i'))[0x2000]).toBe(1);
    expect(readRecords(bytes).hazard).toMatch(/avrdude could take for a record/);
  },
);

describe('what toolchains write has no hazard', () => {
  const data = new Uint8Array(seeded('toolchain', 70001));
  const image = join(directory, 'image');
  writeFileSync(image, data);
  const expectImage = (text, address) => {
    const { segments, hazard } = readRecords(Buffer.from(text));
    expect(hazard).toBeUndefined();
    expect(segments.map((segment) => [segment.address, Buffer.compare(segment.data, data)])).toEqual([
      [address, 0],
    ]);
  };

  it.skipIf(!existsSync(`${BINCOPY}.done`)).each([0, 0xfff3, 0x0800fffe])('bincopy, at %i', (address) => {
    const script = `import bincopy, sys
file = bincopy.BinFile()
file.add_binary_file(sys.argv[1], ${address})
print(file.as_ihex(), file.as_srec(), sep='|', end='|')
file.execution_start_address, file.header = ${address}, 'demo'
print(file.as_ihex(255), file.as_srec(16), sep='|', end='')`;
    const env = { ...process.env, PYTHONPATH: BINCOPY };
    const texts = execute('python3', ['-c', script, image], { env }).split('|');
    expect(texts).toHaveLength(4);
    for (const text of texts) expectImage(text, address);
  });

  it
    .skipIf(!isInstalled('srec_cat'))
    .each(['-intel', '-intel -address-length=3', '-motorola', '-motorola -crlf'])('srec_cat %s', (format) => {
    const args = [image, '-binary', '-offset', '0xfff3', '-o', '-', ...format.split(' ')];
    expectImage(execute('srec_cat', args), 0xfff3);
  });
});
