import { chromium } from 'playwright-core';
import { aptCommand, programPath } from './programs.js';

export const chromiumPath = () =>
  programPath({
    title: 'Chromium',
    variable: 'CHROMIUM',
    commands: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
    paths: [chromium.executablePath()],
    installCommand: aptCommand('chromium') ?? 'npx playwright-core install --no-shell chromium',
  });
