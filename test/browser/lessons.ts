import { expect } from 'vitest';

/** A lesson as a learner sees it, in a page or a frame. Blocks go by their titles. */
export function lessonIn(scope) {
  const block = (name) => scope.getByRole('region', { name, exact: true });

  /** Replaces the text of a data block, a cell, an exercise or a figure's SQL. */
  const write = (within, text) => within.getByRole('textbox').first().fill(text);

  const lesson = {
    block,
    write,
    data: (table) => block(`Table ${table}`),
    figure: (title) => scope.getByRole('figure', { name: title, exact: true }),
    exercise: (number) => block(`Exercise ${number}`),
    rowsOf: (table) =>
      table
        .locator('tbody tr')
        .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim()))),

    /** Waits until the data is loaded and every figure is drawn, and fails if anything shows a mistake. */
    async settled() {
      await scope.locator('article[aria-busy=false]').waitFor();
      await expect.poll(() => scope.locator('[aria-busy=true]').count(), { timeout: 30_000 }).toBe(0);
      expect(await scope.getByRole('alert').allInnerTexts()).toEqual([]);
    },

    /** Checks an answer, and gives the verdict: it starts with "Correct" or "Not yet". */
    async answer(number, sql) {
      const exercise = lesson.exercise(number);
      await write(exercise, sql);
      await exercise.getByRole('button', { name: 'Check' }).click();
      return (await exercise.locator('.verdict').innerText()).trim();
    },
  };
  return lesson;
}

/** Opens one of the app's own lessons. */
export async function openLesson(page, site, id) {
  await page.goto(`${site.url}#/learn/${id}`);
  const lesson = lessonIn(page);
  await lesson.settled();
  return lesson;
}
