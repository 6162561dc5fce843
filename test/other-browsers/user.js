/** What a user does, from inside the page. It is sent there as text, so it uses nothing outside itself. */
export function user() {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const result = () => document.querySelector('[aria-label=Result]');

  async function until(find) {
    for (const end = Date.now() + 90_000; Date.now() < end;) {
      const found = find();
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    throw new Error(`Waited for ${find}. The page says: ${document.body.innerText}`);
  }

  return {
    async dataset(name) {
      await until(() => all('[aria-label=Datasets] strong').some((one) => one.textContent === name));
    },

    async run(sql) {
      const editor = await until(() => document.querySelector('.cm-content'));
      editor.focus();
      editor.dispatchEvent(new KeyboardEvent('keydown', { key: 'a', ctrlKey: true, bubbles: true }));
      const clipboardData = { getData: () => sql };
      editor.dispatchEvent(Object.assign(new Event('paste', { bubbles: true }), { clipboardData }));
      (await until(() => all('button').find((one) => /^Run\b/.test(one.textContent.trim())))).click();
      await new Promise((resolve) => setTimeout(resolve));
      await until(() => !result().querySelector('progress, [role=progressbar]'));
      if (!/^CREATE/.test(sql)) await until(() => result().querySelector('[role=gridcell]')?.textContent);
      const rows = all('[role=row]', result()).map((row) =>
        all('[role=gridcell]', row).map((cell) => cell.textContent),
      );
      return { rows: rows.slice(1, 11), acceleratedBy: /Accelerated by (\w+)/.exec(result().innerText)?.[1] };
    },

    async switchOn(name) {
      const reflection = await until(() => document.querySelector(`[role=group][aria-label=${name}]`));
      reflection.querySelector('[role=switch]').click();
      await until(() => reflection.innerText.includes('Ready'));
    },

    choose(name, content) {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      const input = document.querySelector('input[type=file]:not([webkitdirectory])');
      input.files = transfer.files;
      input.dispatchEvent(new Event('change', { bubbles: true }));
    },

    async count(library, hosts, urls) {
      // As text, since the test runner rewrites `import()` in functions.
      const { open } = await new Function(`return import('${library}')`)();
      const db = await open({ hosts, workers: 1, storage: 'memory' });
      const count = (url) => db.rows(`SELECT count(*) AS n FROM '${url}'`).then(([{ n }]) => n, String);
      return Promise.all(urls.map(count)).finally(() => db.close());
    },

    async askEmbed(csv, sql) {
      await customElements.whenDefined('lochan-embed');
      const embed = document.querySelector('lochan-embed');
      await embed.addFile('mine', new Blob([csv]));
      return embed.rows(sql);
    },
  };
}
