import type { Command } from 'commander';
import { addCheck } from './check.ts';
import { addDemo } from './demo.ts';
import { addDoctor } from './doctor.ts';
import { addLaunch } from './launch.ts';
import { addPack } from './pack.ts';
import { addResume } from './resume.ts';
import { addServe } from './serve.ts';
import { addStop } from './stop.ts';
import { addTakeover } from './takeover.ts';
import { addToken } from './token.ts';
import { addTrust } from './trust.ts';

/** In the order of `gamehost --help`. */
export const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  'Set up and run': [addDemo, addDoctor, addLaunch, addServe, addToken, addStop],
  'Take control': [addTakeover, addResume],
  'Install packs': [addTrust],
  'Write packs': [addCheck, addPack],
};
