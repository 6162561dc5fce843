import { expect } from 'vitest';

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/** The page as a user sees it: by roles and names. */
export async function visit(page, site) {
  await page.goto(site.url);
  const editor = page.getByRole('textbox', { name: 'SQL' });
  const result = page.getByRole('region', { name: 'Result' });
  const grid = page.getByRole('grid');
  const button = (name) => page.getByRole('button', { name, exact: true });
  const tabs = page.getByRole('tablist', { name: 'Editor tabs' });
  const datasets = page.getByRole('list', { name: 'Datasets' });

  const workbench = {
    editor,
    result,
    grid,
    button,
    dialog: page.getByRole('dialog'),
    catalog: page.getByRole('region', { name: 'Catalog' }),
    dataAlert: page.getByRole('complementary').getByRole('alert'),
    tab: (name) => tabs.getByRole('tab', { name, exact: true }),
    tabNames: () => tabs.getByRole('tab').allInnerTexts(),
    text: () =>
      editor.evaluate((element) =>
        element.querySelector('.cm-placeholder')
          ? ''
          : [...element.children].map((line) => line.textContent).join('\n'),
      ),
    underlined: () => page.locator('.cm-lintRange-error').allTextContents(),
    datasetNames: () => datasets.locator('strong').allTextContents(),
    headers: () => grid.getByRole('columnheader').evaluateAll((all) => all.map((header) => header.ariaLabel)),
    rows: () =>
      grid.evaluate((element) =>
        [...element.querySelectorAll('[role=row]')]
          .slice(1)
          .map((row) => [...row.querySelectorAll('[role=gridcell]')].map((cell) => cell.textContent)),
      ),

    /** Follows a link in the navigation. */
    go: (name) => page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name }).click(),

    /** Takes the palette's best match. */
    async command(words) {
      await button('Search and commands').click();
      await workbench.dialog.getByRole('combobox').fill(words);
      await workbench.dialog.getByRole('option').first().waitFor();
      await page.keyboard.press('Enter');
      await page.getByRole('dialog', { name: 'Search and commands' }).waitFor({ state: 'detached' });
    },

    async write(sql) {
      await editor.press('ControlOrMeta+a');
      await page.keyboard.insertText(sql);
    },

    async run(sql) {
      if (sql !== undefined) await workbench.write(sql);
      await page.getByRole('button', { name: /^Run( selection)?$/ }).click();
      await result.getByRole('progressbar').waitFor({ state: 'detached' });
    },

    async choose(name, content) {
      const chooser = page.waitForEvent('filechooser');
      await button('Choose files').click();
      await (await chooser).setFiles({ name, mimeType: '', buffer: Buffer.from(content) });
    },

    async drop(name, content, target = editor) {
      const dataTransfer = await page.evaluateHandle(
        ([name, content]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([content], name));
          return transfer;
        },
        [name, content],
      );
      await target.dispatchEvent('drop', { dataTransfer });
    },

    /** Chooses from the menu of a row in the catalog. */
    async act(name, action) {
      await button(`Actions for ${name}`).click();
      await page.getByRole('menuitem', { name: action }).click();
    },

    /** Presses a dialog's button, and waits until its work is done. */
    async confirm(name) {
      await workbench.dialog.getByRole('button', { name, exact: true }).click();
      await eventually(() => workbench.dialog.allInnerTexts()).toEqual([]);
    },

    async addUrl(url) {
      await page.getByRole('textbox', { name: 'URL' }).fill(url);
      await button('Add URL').click();
    },

    async switchOn(name) {
      const reflection = page.getByRole('group', { name });
      await reflection.getByRole('switch').click();
      await reflection.getByText('Ready').waitFor();
    },
  };
  await datasets.locator('strong').or(page.getByText('No datasets yet')).first().waitFor();
  return workbench;
}
