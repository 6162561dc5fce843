import { chromiumPath } from '../../scripts/chromium.js';
import { nginxPath } from '../../scripts/nginx.js';
import { startTrino } from './server.js';

export default async function setup(project) {
  // Installing either would outlast a test's time limit.
  chromiumPath();
  nginxPath();
  const { url, pid, stop } = await startTrino();
  project.provide('trino', { url, pid });
  return stop;
}
