import type { HtmlTagDescriptor, Plugin, Rolldown } from 'vite';

const HEAD_START = 'src/ui/embed/head-start.ts';
const PARTS = {
  /** What the workers run on the way to a first answer from remote files and their reflections. */
  engine: ['workers/broker.ts', 'workers/leaf.ts', 'src/broker/ingest/hosts/index.ts', 'src/broker/documents.ts'],
  view: ['src/ui/embed/ViewEmbed.svelte'],
  drawing: ['src/ui/charts/draw.ts'],
};
const ELEMENT = /\/src\/client\/embed\/(index|element|connection)\.ts$/;

const tagOf = (tag: string, attrs: HtmlTagDescriptor['attrs']): HtmlTagDescriptor => ({ tag, attrs, injectTo: 'head' });

/** Names in embed.html the code that it is sure to need, so that a slow link carries it without waiting in between. */
export const embedPage: Plugin = {
  name: 'embed-page',
  apply: 'build',
  buildStart() {
    this.emitFile({ type: 'chunk', id: HEAD_START, name: 'head-start' });
  },
  // The element gets its own copy of what it shares with the app, so that an article waits for one file.
  resolveId: {
    order: 'pre',
    filter: { id: /\/(errors|protocol)$/ },
    async handler(id, importer = '') {
      return ELEMENT.test(importer) ? `${(await this.resolve(id, importer))?.id}?element` : undefined;
    },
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
      const lists = Object.entries(PARTS).map(([part, modules]) => {
        const files = withImports(modules.map(holding))
          .filter((chunk) => !own.includes(chunk))
          .sort((a, b) => b.code.length - a.code.length)
          .flatMap(({ fileName, viteMetadata }) => [fileName, ...(viteMetadata?.importedCss ?? [])]);
        return tagOf('meta', { name: `${part}-files`, content: files.join(' ') });
      });
      const preloads = own
        .filter((chunk) => chunk !== entry && chunk !== early)
        .map(({ fileName }) =>
          tagOf('link', { rel: 'modulepreload', fetchpriority: 'low', crossorigin: true, href: `./${fileName}` }),
        );
      const script = tagOf('script', { type: 'module', async: true, crossorigin: true, src: `./${early.fileName}` });
      return [{ ...script, injectTo: 'head-prepend' }, ...lists, ...preloads];
    },
  },
};
