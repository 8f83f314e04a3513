// The two calls of Cloud KMS that the example makes, served on loopback from the client's own protos.
import { createRequire } from 'node:module';
import { createSigner } from '../../src/entries/hazmat.js';
import { seeded } from '../support/bytes.js';

const fromClient = createRequire(createRequire(import.meta.url).resolve('@google-cloud/kms'));
const fromGax = createRequire(fromClient.resolve('google-gax'));
const grpc = fromGax('@grpc/grpc-js');

/** RFC 3720, bit by bit, apart from the example's library. */
export function crc32c(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  }
  return ~crc >>> 0;
}

/** `faults` holds functions, each of which may change the next answer or throw. */
export async function startStandIn() {
  const key = await createSigner('slh-dsa-sha2-128s', seeded('kms', 48), { threads: 1 });
  const faults = [];
  const signatures = new Map();
  const serve =
    (answer) =>
    async ({ request }, reply) => {
      try {
        const result = { name: request.name, ...(await answer(request)) };
        reply(null, { ...result, ...faults.shift()?.(result) });
      } catch ({ message }) {
        reply({ code: grpc.status.INVALID_ARGUMENT, details: message });
      }
    };
  const protos = fromGax('@grpc/proto-loader').fromJSON(fromClient('../protos/protos.json'), {
    enums: String,
    longs: Number,
  });
  const server = new grpc.Server();
  server.addService(protos['google.cloud.kms.v1.KeyManagementService'], {
    GetPublicKey: serve(({ publicKeyFormat }) => {
      if (publicKeyFormat !== 'NIST_PQC') throw new Error('this key needs a format');
      const publicKey = { data: key.publicKey, crc32cChecksum: { value: crc32c(key.publicKey) } };
      return { algorithm: 'PQ_SIGN_SLH_DSA_SHA2_128S', publicKeyFormat, publicKey };
    }),
    AsymmetricSign: serve(async ({ data, digest, dataCrc32c }) => {
      if (digest) throw new Error('this key takes data');
      if (dataCrc32c && dataCrc32c.value !== crc32c(data))
        throw new Error('the checksum did not match the data');
      // Signing is slow, and most tests ask for the same message.
      const signature = signatures.get(data.toString('hex')) ?? (await key.sign(data));
      signatures.set(data.toString('hex'), signature);
      return {
        signature,
        signatureCrc32c: { value: crc32c(signature) },
        verifiedDataCrc32c: Boolean(dataCrc32c),
      };
    }),
  });
  const port = await new Promise((resolve, reject) =>
    server.bindAsync('127.0.0.1:0', grpc.ServerCredentials.createInsecure(), (error, bound) =>
      error ? reject(error) : resolve(bound),
    ),
  );
  // Given an authClient, the client looks for no credentials and asks no metadata server.
  const clientSource = `import { createRequire } from 'node:module';
    import { KeyManagementServiceClient } from '@google-cloud/kms';
    const { grpc } = createRequire(import.meta.url)(${JSON.stringify(fromClient.resolve('google-gax'))});
    export const client = new KeyManagementServiceClient({
      apiEndpoint: '127.0.0.1', port: ${port}, sslCreds: grpc.credentials.createInsecure(),
      authClient: { universeDomain: 'googleapis.com' }, 'grpc.enable_http_proxy': 0,
    });`;
  return { faults, clientSource, publicKey: key.publicKey, stop: () => server.forceShutdown() };
}
