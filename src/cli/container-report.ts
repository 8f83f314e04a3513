// What other projects' containers say, as rows for `fields`.
import type { McubootFacts } from '../entries/mcuboot.js';
import type { InspectedContainer, X509Facts } from '../entries/node.js';
import type { WolfBootFacts } from '../entries/wolfboot.js';
import { fields, type Report } from './output.js';
import { timeText } from './release-report.js';

export type Rows = [string, string | number | undefined][];

const hex = (value: number): string => `0x${value.toString(16)}`;

export function wolfBootRows(image: WolfBootFacts): Rows {
  return [
    ['Counter', `${image.counter} (wolfBoot's version)`],
    ['Time', image.time && timeText(image.time)],
    ['Partition', image.partition],
    ['Header', `${image.headerSize} bytes`],
    ['Firmware', `${image.size} bytes${image.isDelta ? ', a patch to another version' : ''}`],
    ['Key hash', `${image.keyHash} (${image.algorithm})`],
  ];
}

export function mcubootRows(image: McubootFacts): Rows {
  return [
    ['Release', image.release],
    ['Counter', image.counter],
    ['Header', `${image.headerSize} bytes`],
    ['Load address', image.loadAddress ? hex(image.loadAddress) : undefined],
    ['Flags', image.flags ? hex(image.flags) : undefined],
    ['Firmware', `${image.size} bytes`],
    ['Key hash', image.keyHash],
    ['Signature TLV', hex(image.signatureTlv)],
  ];
}

export function x509Rows(facts: X509Facts): Rows {
  const { notBefore, notAfter } = facts;
  return [
    ['Subject', facts.subject],
    ["Subject's key", `${facts.subjectScheme} ${facts.subjectKey}`],
    ['Issuer', facts.issuer],
    ['Serial', facts.serial],
    ['Valid', notBefore && notAfter && `${timeText(notBefore)} to ${timeText(notAfter)}`],
    ['Authority', facts.isCa ? 'YES: it may certify other keys' : 'no'],
    ['Key usage', facts.keyUsages?.join(', ') ?? 'any'],
    ['Purposes', facts.purposes?.join(', ') ?? 'any'],
    ['Other fields', facts.otherFields.join(', ') || undefined],
  ];
}

function describe(found: InspectedContainer): [name: string, format: string, rows: Rows] {
  if (found.type === 'wolfboot') return ['wolfBoot image', found.type, wolfBootRows(found)];
  if (found.type === 'mcuboot') return ['MCUboot image', found.type, mcubootRows(found)];
  if (found.type !== 'cms') return ['Certificate request', 'x509', x509Rows(found)];
  const rows: Rows = [
    ['Content', found.attached ? `attached, ${found.size} bytes` : 'detached'],
    ...found.signers.flatMap(
      ({ time, digestAlgorithm, digest, signatureBytes }): Rows => [
        ['Signature', `${signatureBytes} bytes`],
        ['Time', time && timeText(time)],
        ['Digest', `${digestAlgorithm} ${digest}`],
      ],
    ),
    ...found.certificates.map(({ subject, subjectScheme }): Rows[0] => [
      'Certificate',
      `${subject} (${subjectScheme})`,
    ]),
  ];
  return ['CMS signature', found.type, rows];
}

export function containerReport(json: InspectedContainer): Report {
  const [name, format, rows] = describe(json);
  const heading = `${name}, NOT VERIFIED: these are only its claims until \`leafsign verify --format ${format}\` accepts it`;
  return { json, lines: [heading, ...fields(rows)] };
}
