export { TICK } from '../../shared/fight.js';
