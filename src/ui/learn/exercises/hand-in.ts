import type { OutputFile } from '../../../client';
import { exercisesOf, type Lesson } from '../format/lesson';
import { wordsFor, type Notebook } from '../notebook.svelte';

/** Its fence is longer than any run of backticks in it, so an answer cannot pass for a mark. */
function fenced(sql: string): string {
  const longest = (sql.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}sql\n${sql}\n${fence}`;
}

/** A lesson's tasks, answers and marks as Markdown. */
export function handIn(lesson: Lesson, notebook: Notebook, learner: string): OutputFile {
  const parts = exercisesOf(lesson).flatMap((exercise) => {
    const standing = notebook.standingOf(exercise);
    const answer = standing === 'blank' ? [] : [fenced(notebook.textOf(exercise.start))];
    return [`## Exercise ${exercise.number} (${exercise.name}): ${wordsFor(standing)}`, exercise.task, ...answer];
  });
  const byline = [learner.trim(), new Date().toISOString().replace(/T(.{5}).*/, ' $1 UTC')].filter(Boolean).join(', ');
  const text = `${[`# ${lesson.title}`, byline, ...parts].join('\n\n')}\n`;
  const name = `${lesson.title} ${learner} answers`
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join('-');
  return { name: `${name}.md`, type: 'text/markdown', stream: new Blob([text]).stream() };
}
