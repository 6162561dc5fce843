/** The frame's side of `<lochan-embed>`. */
import * as v from 'valibot';
import { CONNECT, type Call, type EmbedApi, type Notice, type Reply } from '../../client/embed/protocol';
import { LochanError } from '../../core/errors';
import { asLochanError } from '../activity.svelte';
import { viewSchema } from '../explore/state/view';
import { checked } from '../manifest/schema';
import { withFilters, type Embed, type Loaded } from './embed.svelte';
import { onlyReads } from '../statement-effects';

function apiOf(embed: Embed): EmbedApi {
  async function load(): Promise<Loaded> {
    const loaded = await embed.load();
    if (embed.lesson)
      throw new LochanError('unsupported', 'An embedded lesson takes no calls. Put its data in its file.');
    return loaded;
  }
  const engine = async () => (await load()).engine;
  return {
    addFile: async (...args) => (await engine()).add((db) => db.addFile(...args)),
    addRows: async (name, rows, options) => (await engine()).add((db) => db.append(name, rows, options), rows?.length),

    async addUrl(name, url, options) {
      if (/^https?:/i.test(url)) embed.guest.trust(url);
      return (await engine()).add((db) => db.addUrl(name, url, options));
    },

    async rows(sql, options) {
      const [own, writes] = [await engine(), !onlyReads(sql)];
      if (writes) own.pin();
      return own.use((db) => db.rows(sql, { params: options?.params })).finally(() => writes && own.revision++);
    },

    async setSql(sql) {
      await load();
      if (embed.subject?.kind !== 'sql')
        throw new LochanError('unsupported', 'This embed shows no SQL. Use setFilters.');
      [embed.subject, embed.draft] = [{ ...embed.subject, sql: checked(v.string(), sql, 'sql') }, undefined];
    },

    async setFilters(filters) {
      await load();
      if (!embed.subject || embed.subject.kind === 'sql')
        throw new LochanError('unsupported', 'An embed of SQL has no filters. Use setSql.');
      embed.subject = withFilters(embed.subject, checked(viewSchema.entries.filters, filters, 'filters'));
    },
  };
}

/** The page around the frame. */
export class Embedder {
  #port?: MessagePort;
  /** The last notice of each type, from before there was a port. */
  readonly #missed = new Map<Notice['type'], Notice>();

  tell(notice: Notice): void {
    if (this.#port) this.#port.postMessage(notice);
    else this.#missed.set(notice.type, notice);
  }

  /** Only the parent's window is given an answer. */
  serve(embed: Embed): void {
    const methods = new Map<string, (...args: never[]) => unknown>(Object.entries(apiOf(embed)));
    methods.set('greet', () => undefined);

    async function answer({ id, method, args }: Call): Promise<Reply> {
      try {
        const call = methods.get(method);
        if (!call) throw new LochanError('unsupported', `An embed has no method ${method}.`);
        return { id, value: await call(...(args as never[])) };
      } catch (error) {
        const { code, message, span } = asLochanError(error);
        return { id, failure: { code, message, span } };
      }
    }

    addEventListener('message', ({ source, data, ports: [port] }) => {
      if (source !== parent || parent === window || data !== CONNECT || !port) return;
      port.onmessage = async ({ data: call }: MessageEvent<Call>) => port.postMessage(await answer(call));
      this.#port = port;
      this.#missed.forEach((notice) => this.tell(notice));
      this.#missed.clear();
    });
  }
}
