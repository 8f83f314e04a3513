import { describeScheme } from '../entries/node.js';
import { notice } from './output.js';

/** For whoever is about to make a key. */
export function noteResearchScheme(scheme: string): void {
  const { name, standard } = describeScheme(scheme);
  if (standard) return;
  notice(
    `${name} is a research scheme: no standard defines it, and only leafsign verifies it. LMS, XMSS and SLH-DSA are standards`,
  );
}
