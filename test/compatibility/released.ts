// What version 0.1.0 offered. These tests see only what a user can, so they hold wherever the source moves.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { ROOT } from '../support/native.js';

export const FIXTURES = join(ROOT, 'test/fixtures/compatibility');
export const released = (name) => JSON.parse(readFileSync(join(FIXTURES, `${name}.json`), 'utf8'));

/** Resolves as Node does for a user, through the exports of package.json. */
export const resolve = (specifier) => createRequire(join(ROOT, 'package.json')).resolve(specifier);
export const load = (specifier) => import(pathToFileURL(resolve(specifier)).href);

/** Every field within a value, as "path: type". The items of a list share one path. */
export function fieldsOf(value, path = '') {
  if (value === undefined) return [];
  if (Array.isArray(value)) return [`${path}: list`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value instanceof Uint8Array) return [`${path}: bytes`];
  if (value instanceof Date) return [`${path}: Date`];
  if (value === null || typeof value !== 'object')
    return [`${path}: ${value === null ? null : typeof value}`];
  return Object.entries(value).flatMap(([name, field]) => fieldsOf(field, `${path}.${name}`));
}

/** Fails with whatever a frozen list has and `found` lacks. Additions pass. */
export function expectKept(file, list, found) {
  const frozen = released(file)[list];
  expect(frozen?.length, `${file}.json lists "${list}"`).toBeGreaterThan(0);
  const gone = frozen.filter((item) => !found.includes(item));
  expect.soft(gone, `gone from ${list}`).toEqual([]);
}
