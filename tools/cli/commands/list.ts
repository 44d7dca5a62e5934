import type { Command } from 'commander';
import { addAdd } from './add.ts';
import { addCheck } from './check.ts';
import { addConnect } from './connect.ts';
import { addConsole } from './console.ts';
import { addDemo } from './demo.ts';
import { addDev } from './dev.ts';
import { addDoctor } from './doctor.ts';
import { addEval, addWorker } from './eval.ts';
import { addExport } from './export.ts';
import { addHunt } from './hunt.ts';
import { addInstallMod } from './install-mod.ts';
import { addLaunch } from './launch.ts';
import { addNew } from './new.ts';
import { addPack } from './pack.ts';
import { addRemove } from './remove.ts';
import { addResume } from './resume.ts';
import { addServe } from './serve.ts';
import { addStop } from './stop.ts';
import { addTakeover } from './takeover.ts';
import { addTest } from './test.ts';
import { addToken } from './token.ts';
import { addTrust } from './trust.ts';

/** In the order of `gamehost --help`. */
export const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  'Set up and run': [addDemo, addConnect, addDoctor, addLaunch, addInstallMod, addServe, addToken, addStop, addConsole],
  'Take control': [addTakeover, addResume],
  'Test a game': [addHunt],
  'Compare players': [addEval, addWorker],
  'Share a match': [addExport],
  'Install packs': [addAdd, addTrust, addRemove],
  'Write packs': [addNew, addCheck, addPack, addTest, addDev],
};
