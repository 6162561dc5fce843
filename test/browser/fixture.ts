import { expect, inject, test as base } from 'vitest';
import { launchChromium, serveSite } from './site.js';

/* eslint-disable no-empty-pattern -- Vitest reads what a fixture depends on from its pattern. */

/**
 * Gives a test the built `site` on loopback and a `page` in a browser `context` with empty storage and a clock that is
 * not on UTC. An uncaught error or a breach of the content security policy in any page fails the test.
 */
export const test = base.extend({
  browser: [
    async ({}, use) => {
      const browser = await launchChromium();
      await use(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],

  site: async ({}, use) => {
    const site = await serveSite(inject('dist'));
    await use(site);
    await site.close();
  },

  context: async ({ browser }, use) => {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      locale: 'en-US',
      // The offline copy would download the whole app in every test, and hide requests from it.
      serviceWorkers: 'block',
      timezoneId: 'America/Los_Angeles',
    });
    const faults = [];
    context.on('weberror', (event) => faults.push(event.error().message));
    context.on('console', (message) => {
      // Only the fence around redirects has `connect-src`, and it is there to be run into.
      if (/Content Security Policy/.test(message.text()) && !/connect-src|Refused to connect/.test(message.text()))
        faults.push(message.text());
    });
    await use(context);
    await context.close();
    expect(faults).toEqual([]);
  },

  page: async ({ context }, use) => use(await context.newPage()),
});
