/** The build replaces this with the addresses of the bundled workers. As it stands, it serves `vite dev`. */
export const WORKER_URLS = { broker: '/workers/broker.ts', leaf: '/workers/leaf.ts' };
