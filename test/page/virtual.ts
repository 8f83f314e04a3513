/** Pulls the virtual board's plug from inside the page, since a state could pass between two looks from outside. */
export function pullPlugAt(page, words) {
  return page.locator('#board-card').evaluate((card, words) => {
    new MutationObserver((_, observer) => {
      if (!new RegExp(words).test(card.textContent)) return;
      observer.disconnect();
      document.getElementById('pull-plug').click();
    }).observe(card, { childList: true, characterData: true, subtree: true });
  }, words.source);
}
