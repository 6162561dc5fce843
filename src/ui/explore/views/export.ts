import type { ChartSpec } from '../../charts/spec';
import type { MenuItem } from '../../controls/menu-item';
import { download } from '../../download';
import { lookOf } from '../state/looks';
import { titleOf } from '../state/wording';
import { cutText, scopeText, sourceText } from './captions';
import { chartsOf, isChart } from './charts';
import type { Sheet } from './sheet';

/** Of a chart in a file, whatever the size of the window. */
const [WIDTH, HEIGHT] = [880, 460];

async function saveImage(spec: ChartSpec, format: 'svg' | 'png', name: string): Promise<void> {
  const [{ draw }, { saveChart }] = await Promise.all([import('../../charts/draw'), import('../../charts/save')]);
  await saveChart(draw(spec, WIDTH, HEIGHT), format, name);
}

/** The files that a view can be saved as. */
export function exportsOf(sheet: Sheet): MenuItem[] {
  const [title, look] = [titleOf(sheet.view, sheet.model), lookOf(sheet.view, sheet.model)];
  const name =
    title
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
      .trim()
      .slice(0, 100) || 'view';
  const captioned = (spec: ChartSpec): ChartSpec => ({
    ...spec,
    title,
    source: [scopeText(sheet, true), cutText(sheet), spec.source, sourceText(sheet)].filter(Boolean).join(' · '),
  });

  async function saveCsv(): Promise<void> {
    const { toCsv } = await import('./csv');
    await download({ ...(await toCsv(sheet)), name: `${name}.csv` });
  }

  const items: MenuItem[] = [{ label: 'Download CSV', run: saveCsv, divided: true }];
  if (!isChart(look)) return items;
  const figures = look === 'scatter' ? sheet.figures.slice(0, 1) : sheet.figures;
  for (const { index, label } of figures) {
    for (const format of ['svg', 'png'] as const) {
      const which = figures.length > 1 ? ` of chart ${index + 1}, ${label}` : '';
      const run = (): Promise<void> => saveImage(captioned(chartsOf(sheet, look)[index]), format, name);
      items.push({ label: `Download ${format.toUpperCase()}${which}`, run });
    }
  }
  return items;
}
