import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/native.js';

export const sectionsOf = (page) =>
  new Map(
    readFileSync(join(ROOT, page), 'utf8')
      .split(/^(?=## )/m)
      .map((text) => [/^#+ (.*)/.exec(text)[1], text]),
  );

/** A page's code in one language, or that of one of its sections. */
export function blocksOf(page, language, heading?) {
  const text = heading ? sectionsOf(page).get(heading) : readFileSync(join(ROOT, page), 'utf8');
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);
}
