import { MAX_CERTIFICATE_FILE_BYTES, verifyCertificate } from '../../entries/x509.js';
import { x509Rows } from '../container-report.js';
import { readSignature } from '../io.js';
import { invalid } from '../refuse.js';
import { keysAndPolicy, verdictReport } from './foreign.js';
import type { Format } from './format.js';

const refuse = (): never => invalid('`leafsign cert` makes certificates and requests');

export const format: Format = {
  flags: [],
  defaultOut: refuse,
  job: refuse,

  async verify([file = ''], _, requirements) {
    const certificate = await readSignature(file, MAX_CERTIFICATE_FILE_BYTES);
    const good = await verifyCertificate({ ...keysAndPolicy(requirements), certificate });
    return verdictReport({
      heading: `Good signature on the ${good.kind} ${file}; no chain is checked`,
      json: { file, format: 'x509', ...good },
      rows: x509Rows(good),
    });
  },
};
