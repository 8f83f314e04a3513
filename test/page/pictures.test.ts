import { describe, expect, test } from 'vitest';
import { hasChromium } from '../support/browser.js';
import { expectAccessible, photograph, usePage } from './site.js';

describe.skipIf(!hasChromium)('the pictures', () => {
  const { open } = usePage();
  const titles = (page, kind) => page.locator(`#tree-figure ${kind} title`).allTextContents();

  test('the tree marks the spent leaves and the authentication path', async () => {
    const page = await open('pictures');
    await page.selectOption('#tree-height', '3');
    await page.fill('#tree-leaf', '5');
    expect(await titles(page, 'rect.spent')).toEqual([0, 1, 2, 3, 4].map((leaf) => `Leaf ${leaf}`));
    expect(await titles(page, 'rect.current')).toEqual(['Leaf 5']);
    expect(await titles(page, 'circle.sibling')).toEqual(['Leaves 0 to 3', 'Leaf 4', 'Leaves 6 to 7']);

    await page.fill('#tree-leaf', '8');
    expect(await titles(page, 'rect.spent')).toHaveLength(8);
    expect(await titles(page, 'circle.sibling')).toEqual([]);

    await page.selectOption('#tree-height', '20');
    await page.fill('#tree-leaf', '700001');
    expect(await titles(page, 'circle.sibling')).toHaveLength(20);
    await page.getByRole('img', { name: '700,001 of 1,048,576 leaves spent' }).waitFor();
    await expectAccessible(page);
  });

  test("the leakage figure has the paper's totals, means and maxima", async () => {
    const page = await open('pictures');
    const rows = async () =>
      (await page.locator('#leakage-rows tr').allInnerTexts()).map((row) => row.split('\t'));
    expect(await rows()).toEqual([
      ['Plain', '3,586', '3.50', '8', '9', '17'],
      ['Balanced', '1,921', '1.88', '4', '5', '13'],
    ]);
    await page.selectOption('#leakage-height', '16');
    await page.selectOption('#leakage-k', '6');
    expect((await rows()).map((row) => row.slice(1, 4))).toEqual([
      ['325,634', '4.97', '10'],
      ['178,689', '2.73', '5'],
    ]);
    const tallest = (chart) => page.locator(`${chart} path.most`).evaluate((bars) => bars.getBBox().height);
    expect(await tallest('#leakage-plain')).toBe(2 * (await tallest('#leakage-balanced')));

    await page.selectOption('#leakage-height', '7');
    expect(await page.locator('#leakage-k option').allTextContents()).toEqual(['3', '5']);
  });

  test('after Back, the controls and the figures agree', async () => {
    const page = await open('pictures');
    await page.selectOption('#leakage-height', '14');
    await page.selectOption('#tree-height', '7');
    await page.goto(new URL('icon.svg', page.url()).href);
    await page.goBack();
    const leaves = async (id) => (2 ** Number(await page.inputValue(id))).toLocaleString('en');
    await page
      .getByRole('img', { name: `Plain traversal: no leaf of ${await leaves('#leakage-height')} ` })
      .waitFor();
    await page.getByRole('img', { name: `of ${await leaves('#tree-height')} leaves spent` }).waitFor();
  });

  test.each([320, 360])('at %i px no tab breaks and no axis label meets another', async (width) => {
    const page = await open('pictures', { viewport: { width, height: 700 } });
    await page.selectOption('#leakage-height', '20');
    await page.getByText('leaf 1,048,575').first().waitFor();
    const boxes = (selector) =>
      page.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    for (const { height, right } of await boxes('[role=tab]'))
      expect([height < 50, right <= width]).toEqual([true, true]);
    const labels = await boxes('#leakage-plain text:has-text("leaf")');
    for (const [i, { left }] of labels.slice(1).entries()) expect(left).toBeGreaterThan(labels[i].right);
    await photograph(page, 'pictures');
  });
});
