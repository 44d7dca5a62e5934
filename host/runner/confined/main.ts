import { serveHost } from '../child.ts';
import { packIn } from '../exported-pack.ts';
import { evaluateConfined } from './compartment.ts';
import { lockDown } from './lock-down.ts';

/** The runner of a confined pack. */

serveHost((setup) => packIn(evaluateConfined(setup)));
lockDown();
