import { serveLeaf } from '../src/broker/leaf';
import { holdLifeline } from './lifeline';

serveLeaf(self);
holdLifeline();
