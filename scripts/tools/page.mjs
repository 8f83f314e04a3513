import { debianPackages } from '../lib/install.mjs';

// umockdev shows Chromium a serial port; without a font it lays out no text.
/** @param {string} target @returns {Promise<void>} */
export async function setUp(target) {
  if (target === 'test') await debianPackages('umockdev', 'fonts-liberation');
  if (target === 'long') await debianPackages('firefox-esr');
}
