// What the signed part of a certificate, of a request for one, or of a CMS signature says. Import this lazily.
import { invalid } from '../../base/errors.js';
import { algorithmOf } from '../../trust/forms/der.js';
import { readDraft } from '../cms/attributes.js';
import { digestFor } from '../cms/digests.js';
import { type Request, type Row, timeText } from '../request-rows.js';
import { signsAs } from '../x509/keys.js';
import { draftOf, maySign, readToBeSigned } from '../x509/to-be-signed.js';

export function describeCms(message: Uint8Array): Request | undefined {
  const found = readDraft(message, invalid);
  if (!found) return undefined;
  const { time, digest, digestAlgorithm, signatureAlgorithm } = found;
  return {
    ...{ type: 'cms', summary: 'A CMS signature: the content with this digest will be good to install' },
    ...(time && { time }),
    rows: [
      ['Time', time ? timeText(time) : 'none'],
      ['Digest', `${digestAlgorithm} ${digest}`],
      ['Algorithm', signatureAlgorithm],
    ],
    fits: (key) => digestFor(key.scheme) !== undefined && signsAs(key, algorithmOf(signatureAlgorithm)),
  };
}

export function describeX509(message: Uint8Array): Request | undefined {
  const found = readToBeSigned(message);
  if (!found) return undefined;
  const { value, facts } = found;
  const { issuer, serial = '', notBefore, notAfter, otherFields } = facts;
  if (otherFields.length) invalid(`it has fields that leafsign cannot show: ${otherFields.join(', ')}`);
  const issued: Row[] =
    issuer === undefined || !notBefore || !notAfter
      ? []
      : [
          ['Issuer', issuer],
          ['Serial', serial],
          ['Valid', `${timeText(notBefore)} to ${timeText(notAfter)}`],
        ];
  return {
    type: issued.length ? 'certificate' : 'certificate-request',
    summary: issued.length
      ? "A certificate: whoever trusts the issuer will trust the subject's key too"
      : 'A request for a certificate for this key',
    rows: [
      ['Subject', facts.subject],
      ["Subject's key", `${facts.subjectScheme} ${facts.subjectKey}`],
      ...issued,
      ['Authority', facts.isCa ? 'YES: it may certify other keys' : 'no'],
      ['Key usage', facts.keyUsages?.join(', ') ?? 'any'],
      ['Purposes', facts.purposes?.join(', ') ?? 'any'],
    ],
    fits: (key) => maySign(key, value),
    pack: draftOf(value).pack,
  };
}
