import { serveBroker } from '../src/broker/broker';
import { holdLifeline } from './lifeline';

serveBroker(self);
holdLifeline();
