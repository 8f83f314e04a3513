// leafsign and wolfSSL, each built for one scheme as a bootloader would be.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WOLFSSL } from '../../scripts/tools/bootloader.mjs';
import { type CVerifierOptions, generateCVerifier } from '../../src/entries/c-verifier.js';
import { findScheme } from '../../src/schemes/catalogue.js';
import { suiteOf } from '../../src/trust/c-verifier/needs.js';
import { build, type Cpu, HERE, type Program } from './emulator.js';

type Key = { readonly scheme: string; readonly publicKey: Uint8Array };
export type Entry = 'verify' | 'hash';

export async function writeVerifier(
  directory: string,
  ...input: Parameters<typeof generateCVerifier>
): Promise<void> {
  const { header, source } = await generateCVerifier(...input);
  writeFileSync(join(directory, 'leafsign_verify.h'), header);
  writeFileSync(join(directory, 'leafsign_verify.c'), source);
}

export async function leafsignFor(
  directory: string,
  cpu: Cpu,
  entry: Entry,
  { scheme, publicKey }: Key,
  options?: CVerifierOptions,
): Promise<Program> {
  await writeVerifier(directory, { scheme, publicKey }, options);
  const verifier = `-DVERIFIER=ls_${suiteOf(findScheme(scheme))}_verifier`;
  return build(directory, cpu, entry, ['-Wall', '-Wextra', '-Werror', verifier, join(HERE, 'leafsign.c')]);
}

/** Its default SHA-256, which is its fastest here, and nothing that a verifier can do without. */
const EVERYWHERE = [
  ...[
    'WOLFCRYPT_ONLY',
    'SINGLE_THREADED',
    'NO_FILESYSTEM',
    'WOLFSSL_NO_MALLOC',
    'NO_WOLFSSL_MEMORY',
    'WC_NO_RNG',
  ],
  ...['NO_RSA', 'NO_DH', 'NO_DSA', 'NO_AES', 'NO_DES3', 'NO_MD5', 'NO_SHA', 'NO_PWDBASED'],
  ...['WOLFSSL_NO_SOCK', 'NO_WRITEV', 'WOLFSSL_USER_IO', 'WC_NO_HARDEN'],
];

function wolfSettings(scheme: string): { files: string[]; macros: string[] } {
  if (scheme.startsWith('lms')) {
    const size = scheme.includes('n24') ? ['WOLFSSL_LMS_SHA256_192', 'WOLFSSL_NO_LMS_SHA256_256'] : [];
    const macros = [
      'WOLFSSL_HAVE_LMS',
      'WOLFSSL_LMS_VERIFY_ONLY',
      'WOLFSSL_LMS_MAX_LEVELS 1',
      'WOLFSSL_LMS_MAX_HEIGHT 10',
    ];
    return { files: ['wc_lms', 'wc_lms_impl'], macros: [...macros, ...size] };
  }
  if (scheme.startsWith('xmss')) {
    const sizes = [
      'WOLFSSL_XMSS_MIN_HEIGHT 10',
      'WOLFSSL_XMSS_MAX_HEIGHT 10',
      'WOLFSSL_WC_XMSS_MIN_HASH_SIZE 256',
      'WOLFSSL_WC_XMSS_MAX_HASH_SIZE 256',
    ];
    return {
      files: ['wc_xmss', 'wc_xmss_impl'],
      macros: ['WOLFSSL_HAVE_XMSS', 'WOLFSSL_XMSS_VERIFY_ONLY', ...sizes],
    };
  }
  const without = ['NO_SHAKE', 'PARAM_NO_SHA2_192', 'PARAM_NO_SHA2_256', 'PARAM_NO_SHA2_FAST'];
  const macros = ['SHA2', 'VERIFY_ONLY', ...without].map((name) => `WOLFSSL_SLHDSA_${name}`);
  // Even this set does not build without two more hashes.
  const hashes = ['WOLFSSL_SHA512', 'WOLFSSL_SHA3', 'WOLFSSL_SHAKE256'];
  return { files: ['wc_slhdsa', 'sha512', 'sha3'], macros: ['WOLFSSL_HAVE_SLHDSA', ...hashes, ...macros] };
}

export function wolfFor(directory: string, cpu: Cpu, entry: Entry, { scheme }: Key): Program {
  const { files, macros } = entry === 'hash' ? { files: [], macros: [] } : wolfSettings(scheme);
  writeFileSync(
    join(directory, 'user_settings.h'),
    [...EVERYWHERE, ...macros, ...(cpu === 'cortex-m4' ? [] : ['WOLFSSL_USE_ALIGN'])]
      .map((macro) => `#define ${macro}\n`)
      .join(''),
  );
  const sources = ['sha256', ...files].map((name) => join(WOLFSSL, `wolfcrypt/src/${name}.c`));
  return build(directory, cpu, entry, [
    '-w',
    '-DWOLFSSL_USER_SETTINGS',
    `-I${WOLFSSL}`,
    join(HERE, 'wolfssl.c'),
    ...sources,
  ]);
}
