// Compilers and emulators for microcontrollers, and wolfSSL, which the benchmark runs as a peer.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { debianPackages, TOOLS, toolDirectory } from '../lib/install.mjs';
import { isInstalled, run } from '../lib/process.mjs';

/** It carries the source of wolfSSL 5.9.4. */
const CRATE_VERSION = '5.3.0';
const NAME = `wolfssl-sys-${CRATE_VERSION}`;
export const WOLFSSL = join(TOOLS, NAME, 'vendor/wolfssl-sys/wolfssl-src');

const ARM = ['gcc-arm-none-eabi', 'libnewlib-arm-none-eabi', 'libunicorn-dev'];
const RISC_V = ['gcc-riscv64-unknown-elf', 'picolibc-riscv64-unknown-elf'];

/** @param {string} cwd @returns {Promise<void>} */
async function vendorWolfSsl(cwd) {
  mkdirSync(join(cwd, 'src'), { recursive: true });
  writeFileSync(join(cwd, 'src/lib.rs'), '');
  const dependency = `wolfssl-sys = { version = "=${CRATE_VERSION}", default-features = false }`;
  writeFileSync(
    join(cwd, 'Cargo.toml'),
    `[package]\nname = "peer"\nedition = "2021"\n[dependencies]\n${dependency}\n`,
  );
  await run('cargo', ['vendor', '-q', '--respect-source-config'], { cwd });
}

/** @param {string} target @returns {Promise<void>} */
export async function setUp(target) {
  if (target === 'test') await debianPackages('make', 'binutils');
  if (target === 'long')
    await debianPackages(
      'make',
      'cmake',
      'qemu-system-arm',
      'arduino-builder',
      'arduino-core-avr',
      ...ARM,
      ...RISC_V,
    );
  if (target !== 'bench') return;
  await debianPackages('make', ...ARM, ...RISC_V);
  if (isInstalled('cargo')) await toolDirectory(NAME, `the crate ${NAME}`, vendorWolfSsl);
  else console.error('Without cargo, the comparison with wolfSSL is skipped');
}
