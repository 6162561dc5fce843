import type { Endpoint } from 'comlink';
import { serveLeaf } from '../src/broker/leaf';
import { holdLifeline } from './lifeline';

serveLeaf(self as Endpoint);
holdLifeline();
