import axe from 'axe-core';
import { expect } from 'vitest';

const GRAVE = ['serious', 'critical'];

/** Fails where axe-core finds something serious in what the page shows now, in the light theme or in the dark. */
export async function expectAccessible(page) {
  // Playwright's evaluation is exempt from the content security policy, as a script tag would not be.
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const found = await page.evaluate(async (grave) => {
    const { dataset } = document.documentElement;
    const before = dataset.theme;
    const found = [];
    for (const theme of ['light', 'dark']) {
      dataset.theme = theme;
      // A colour that is still fading would be measured half way.
      for (const animation of document.getAnimations())
        if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
      const { violations } = await window.axe.run({ resultTypes: ['violations'] });
      for (const { id, nodes } of violations)
        for (const { impact, html, failureSummary } of nodes)
          if (grave.includes(impact)) found.push(`${theme}: ${id}: ${html.slice(0, 160)}: ${failureSummary}`);
    }
    dataset.theme = before;
    return found;
  }, GRAVE);
  expect(found).toEqual([]);
}
