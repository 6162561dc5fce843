/** The routes under /api/v3. */
import type { Host } from '../../broker/gateway';
import { respondJson, statusOf, type Api } from '../http';
import { browsingRoutes } from './browsing';
import { collaborationRoutes } from './collaboration';
import { editingRoutes } from './editing';
import { jobRoutes } from './jobs';
import { reflectionRoutes } from './reflections';

export const dremioApi = (host: Host): Api => ({
  routes: { ...jobRoutes(host), ...browsingRoutes, ...editingRoutes, ...collaborationRoutes, ...reflectionRoutes },
  fail: (error, status = statusOf(error)) => respondJson({ errorMessage: error.message, moreInfo: error.code }, status),
});
