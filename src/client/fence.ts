/*
 * A browser tells where a redirect leads only after following it. But it checks each hop against the content security
 * policy of the document that asked, so a request from a frame with a policy of ours reaches no other host.
 */

/** Anything else could mean more in a policy than one host. */
const PLAIN_ORIGIN = /^https?:\/\/[\w.-]+(:\d+)?$/;
/** The Hub sends every file on to one of these, and to which depends on the file and on the reader's region. */
const HUGGING_FACE = { origin: 'https://huggingface.co', stores: ['https://*.hf.co', 'https://*.huggingface.co'] };

/** Runs `work` with a `fetch` that fails where it would leave the origins. It fails at once in a sandbox. */
export async function fenced<T>(origins: readonly string[], work: (fetcher: typeof fetch) => Promise<T>): Promise<T> {
  const sources = origins.filter((origin) => PLAIN_ORIGIN.test(origin));
  if (sources.includes(HUGGING_FACE.origin)) sources.push(...HUGGING_FACE.stores);
  const frame = document.createElement('iframe');
  frame.hidden = true;
  frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="connect-src ${sources.join(' ')}">`;
  try {
    await new Promise((resolve) => {
      frame.onload = resolve;
      document.documentElement.append(frame);
    });
    const inside = frame.contentWindow as Window;
    return await work(inside.fetch.bind(inside));
  } finally {
    frame.remove();
  }
}
