import type { Endpoint } from 'comlink';
import { serveBroker } from '../src/broker/broker';
import { holdLifeline } from './lifeline';

serveBroker(self as Endpoint, () => import('../src/protocols'));
holdLifeline();
