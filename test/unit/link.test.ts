import { expect, test } from 'vitest';
import { Link, serve } from '../../src/broker/link';

test.each(['answer', 'call'])('a call fails where the %s cannot be read, and later ones work', async (lost) => {
  const { port1, port2 } = new MessageChannel();
  serve({ never: () => new Promise(() => {}), double: (n) => 2 * n }, port2);
  const { remote } = new Link(port1);
  const waiting = remote.never();
  (lost === 'answer' ? port1 : port2).dispatchEvent(new MessageEvent('messageerror'));
  await expect(waiting).rejects.toMatchObject({ code: 'limit_exceeded' });
  expect(await remote.double(2)).toBe(4);
  port1.close();
});
