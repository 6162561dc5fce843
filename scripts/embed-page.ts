import type { HtmlTagDescriptor, Plugin, Rolldown } from 'vite';

const HEAD_START = 'src/ui/embed/head-start.ts';
/** What the workers run on the way to a first answer from remote files and their reflections. */
const ENGINE = [
  'workers/broker.ts',
  'workers/leaf.ts',
  'src/broker/ingest/hosts/index.ts',
  'src/broker/ingest/parquet.ts',
  'src/broker/reflections/external.ts',
  'src/sources/parquet/row-groups.ts',
  'src/broker/documents.ts',
];

/** Names in embed.html the code that it is sure to need, so that a slow link carries it without waiting in between. */
export const embedPage: Plugin = {
  name: 'embed-page',
  apply: 'build',
  buildStart() {
    this.emitFile({ type: 'chunk', id: HEAD_START, name: 'head-start' });
  },
  transformIndexHtml: {
    order: 'post',
    handler(_, { path, bundle = {}, chunk: entry }): HtmlTagDescriptor[] {
      if (path !== '/embed.html' || !entry) return [];
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk');
      const holding = (module: string): Rolldown.OutputChunk =>
        chunks.find(({ moduleIds }) => moduleIds.some((id) => id.endsWith(`/${module}`))) ??
        this.error(`The build has no ${module}.`);
      function withImports(roots: readonly Rolldown.OutputChunk[]): Rolldown.OutputChunk[] {
        const found = new Set(roots);
        for (const { imports } of found) for (const name of imports) found.add(bundle[name] as Rolldown.OutputChunk);
        return [...found];
      }
      const early = holding(HEAD_START);
      const own = withImports([entry]);
      // The largest keep the link busy while the many small ones wait for their answers.
      const engine = withImports(ENGINE.map(holding))
        .filter((chunk) => !own.includes(chunk))
        .sort((a, b) => b.code.length - a.code.length);
      const tags: HtmlTagDescriptor[] = [
        { tag: 'meta', attrs: { name: 'engine-files', content: engine.map(({ fileName }) => fileName).join(' ') } },
        { tag: 'script', attrs: { type: 'module', async: true, crossorigin: true, src: `./${early.fileName}` } },
      ];
      const preloads = own
        .filter((chunk) => chunk !== entry && chunk !== early)
        .map(({ fileName }) => ({
          tag: 'link',
          attrs: { rel: 'modulepreload', crossorigin: true, href: `./${fileName}` },
        }));
      return [...tags, ...preloads].map((tag) => ({ ...tag, injectTo: 'head' }));
    },
  },
};
