import { startTrino } from './server.js';

export default async function setup(project) {
  const { url, pid, stop } = await startTrino();
  project.provide('trino', { url, pid });
  return stop;
}
