/** The router behind `db.fetch`. Each API is downloaded when it is first called. */
import type { Host, Router } from '../broker/gateway';
import { toLochanError } from '../broker/link';
import { LochanError } from '../core/errors';
import { Missing, respondJson, type Api } from './http';

const loaders: Readonly<Record<string, (host: Host) => Promise<Api>>> = {
  '/druid': async () => (await import('./druid')).druidApi(),
  '/api/v3': async (host) => (await import('./dremio')).dremioApi(host),
};

/** The parts of a path that a pattern leaves open, if it fits. */
function match(pattern: string, path: readonly string[]): string[] | undefined {
  const wanted = pattern.split('/').slice(1);
  const isLong = wanted.at(-1) === '*';
  const isOpen = (index: number): boolean => /^[:*]/.test(wanted[index] ?? '*');
  if (isLong ? path.length < wanted.length : path.length !== wanted.length) return undefined;
  if (!path.every((part, index) => isOpen(index) || part === wanted[index])) return undefined;
  try {
    return path.filter((_, index) => isOpen(index)).map(decodeURIComponent);
  } catch {
    throw new LochanError('invalid_argument', 'The path has a % that starts no escape. Write it as %25.');
  }
}

export function createRouter(host: Host): Router {
  const apis = new Map<string, Promise<Api>>();
  return async (request, signal) => {
    const { pathname, searchParams: search } = new URL(request.url);
    const root = Object.keys(loaders).find((prefix) => `${pathname}/`.startsWith(`${prefix}/`));
    if (!root) {
      const errorMessage = `There is nothing at ${pathname}. Paths start with ${Object.keys(loaders).join(' or ')}.`;
      return respondJson({ errorMessage }, 404);
    }
    const loading = apis.get(root) ?? loaders[root](host);
    apis.set(root, loading);
    const api = await loading;
    try {
      const path = pathname.slice(root.length).split('/').filter(Boolean);
      const fitting = Object.entries(api.routes).flatMap(([route, handle]) => {
        const [method, pattern] = route.split(' ');
        const parts = match(pattern, path);
        return parts ? { method, handle, parts } : [];
      });
      const route = fitting.find(({ method }) => method === request.method);
      if (route) return await route.handle({ ...request, host, signal, parts: route.parts, search });
      if (fitting.length === 0) throw new Missing(`There is nothing at ${pathname}.`);
      const allowed = [...new Set(fitting.map(({ method }) => method))].join(', ');
      const refusal = api.fail(new LochanError('unsupported', `${pathname} takes only ${allowed}.`), 405);
      return { ...refusal, headers: { ...refusal.headers, Allow: allowed } };
    } catch (error) {
      return api.fail(toLochanError(error));
    }
  };
}
