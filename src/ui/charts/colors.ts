/** The first is the theme's own. The others stand out from a light and from a dark surface. */
const COLORS = [
  'var(--accent)',
  '#e8833a',
  '#8f6ee0',
  '#4fa85a',
  '#e0568c',
  '#4d86e8',
  '#c2a01f',
  '#a8725a',
  '#d9534f',
  '#8794a1',
];

export const colorOf = (series: number): string => COLORS[series % COLORS.length];
