/** A chart as a file that stands alone. */
import { download } from '../download';
import type { Picture } from './picture';

const MARGIN = 16;
const LINE_HEIGHT = 20;
const PNG_SCALE = 2;

function element(name: string, attributes: Record<string, string | number>, text?: string): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, String(value));
  if (text) made.textContent = text;
  return made;
}

/** A file has none of the page's variables. */
function resolveColors(root: Element): void {
  const probe = document.body.appendChild(document.createElement('i'));
  const known = new Map<string, string>();
  for (const attribute of ['fill', 'stroke']) {
    for (const part of root.querySelectorAll(`[${attribute}^='var(']`)) {
      const color = part.getAttribute(attribute) ?? '';
      if (!known.has(color)) {
        probe.style.color = color;
        known.set(color, getComputedStyle(probe).color);
      }
      part.setAttribute(attribute, known.get(color) ?? color);
    }
  }
  probe.remove();
}

function compose({ svg, scene, legend, footnote }: Picture): { text: string; width: number; height: number } {
  const width = svg.width.baseVal.value + 2 * MARGIN;
  const parts: Element[] = [];
  let top = MARGIN;

  function paragraph(text: string, size: number, style: Record<string, string | number>): void {
    const most = Math.floor((width - 2 * MARGIN) / (size * 0.6));
    for (const line of text.match(new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S{1,${most}}`, 'gu')) ?? []) {
      parts.push(element('text', { x: MARGIN, y: top + size, 'font-size': size, ...style }, line));
      top += LINE_HEIGHT;
    }
  }

  paragraph(scene.spec.title ?? '', 14, { 'font-weight': 600, fill: 'var(--text)' });
  let left = MARGIN;
  for (const { label, color = 'none', look } of legend) {
    const key = look === 'ramp' ? 50 : 10;
    const room = key + 20 + label.length * 7;
    if (left > MARGIN && left + room > width) [left, top] = [MARGIN, top + LINE_HEIGHT];
    if (look === 'dashed') {
      parts.push(
        element('path', { d: `M${left},${top + 9}h11`, stroke: color, 'stroke-dasharray': '4 3', 'stroke-width': 2 }),
      );
    } else {
      for (let x = 0; x < key; x += 10) {
        parts.push(
          element('rect', { x: left + x, y: top + 4, width: 10, height: 10, fill: color, opacity: (x + 10) / key }),
        );
      }
    }
    parts.push(element('text', { x: left + key + 5, y: top + 13, 'font-size': 12, fill: 'var(--text)' }, label));
    left += room;
  }
  if (legend.length > 0) top += LINE_HEIGHT;
  const plot = element('g', { transform: `translate(${MARGIN},${top + 4})` });
  plot.append(svg.cloneNode(true));
  top += svg.height.baseVal.value + 8;
  paragraph(footnote, 12, { fill: 'var(--muted)' });

  const height = top + MARGIN / 2;
  const root = element('svg', {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    'font-family': 'system-ui, sans-serif',
  });
  root.append(element('rect', { width, height, fill: 'var(--surface)' }), ...parts, plot);
  resolveColors(root);
  // XML has no way to spell most control characters.
  const text = new XMLSerializer().serializeToString(root).replace(/[^\t\n\r -\ufffd]/g, '\ufffd');
  return { text, width, height };
}

async function toPng(svg: Blob, width: number, height: number): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(width * PNG_SCALE, height * PNG_SCALE);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function saveChart(picture: Picture, format: 'svg' | 'png', name: string): Promise<void> {
  const { text, width, height } = compose(picture);
  const svg = new Blob([text], { type: 'image/svg+xml' });
  const file = format === 'svg' ? svg : await toPng(svg, width, height);
  await download({ name: `${name}.${format}`, type: file.type, stream: file.stream() });
}
