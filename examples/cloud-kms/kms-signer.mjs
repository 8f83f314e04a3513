// A leafsign signer whose SLH-DSA key lives in Google Cloud KMS. It follows the client's types and
// the service's protos, and has run against a local stand-in only: it has not met the service.
import crc from 'crc-32/crc32c.js';
import { signerFrom } from 'leafsign/signing';

const ALGORITHM = 'PQ_SIGN_SLH_DSA_SHA2_128S';
const TRIES = 3;

/** @param {Uint8Array} bytes @returns {number} */
const crc32c = (bytes) => crc.buf(bytes) >>> 0;

/**
 * @param {Uint8Array | string | null | undefined} bytes
 * @param {import('@google-cloud/kms').protos.google.protobuf.IInt64Value | null | undefined} checksum
 * @returns {bytes is Uint8Array}
 */
const isIntact = (bytes, checksum) =>
  bytes instanceof Uint8Array && crc32c(bytes) === Number(checksum?.value);

/**
 * The service asks that a damaged answer be discarded, and the call be tried a few more times.
 * @template Result @param {() => Promise<Result | undefined>} call @returns {Promise<Result>}
 */
async function untilIntact(call) {
  for (let tries = 0; tries < TRIES; tries++) {
    const result = await call().catch((error) => {
      // This is how the service refuses a request that was damaged on its way there.
      if (!/checksum/i.test(error.details ?? '')) throw error;
    });
    if (result) return result;
  }
  throw new Error(`a call to Cloud KMS failed its integrity checks ${TRIES} times`);
}

/**
 * @param {import('@google-cloud/kms').KeyManagementServiceClient} client
 * @param {string} name projects/P/locations/L/keyRings/R/cryptoKeys/K/cryptoKeyVersions/N
 * @returns {Promise<import('leafsign/signing').Signer>}
 */
export async function kmsSigner(client, name) {
  const publicKey = await untilIntact(async () => {
    // NIST_PQC gives the bare key of FIPS 205.
    const [answer] = await client.getPublicKey({ name, publicKeyFormat: 'NIST_PQC' });
    const { data, crc32cChecksum } = answer.publicKey ?? {};
    if (answer.name !== name || !isIntact(data, crc32cChecksum)) return undefined;
    if (answer.algorithm !== ALGORITHM) throw new Error(`${name} is ${answer.algorithm}, not ${ALGORITHM}`);
    return data;
  });
  return signerFrom({
    scheme: 'slh-dsa-sha2-128s',
    publicKey,
    sign: (data) =>
      untilIntact(async () => {
        // Pure SLH-DSA takes the message itself: for a release, a statement of a few hundred bytes.
        const [answer] = await client.asymmetricSign({ name, data, dataCrc32c: { value: crc32c(data) } });
        const { signature, signatureCrc32c, verifiedDataCrc32c } = answer;
        return answer.name === name && verifiedDataCrc32c && isIntact(signature, signatureCrc32c)
          ? signature
          : undefined;
      }),
  });
}
