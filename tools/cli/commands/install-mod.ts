import { resolve } from 'node:path';
import type { Command } from 'commander';
import { fault } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import { refuseWhileRunning } from '../../connect/mods/processes.ts';
import { ASKS_FIRST, confirm, define, done, optionsOf, withSettings, type Flags } from './command.ts';

interface InstallFlags extends Flags {
  sums?: string;
  undo?: boolean;
  dryRun?: boolean;
}

export function addInstallMod(program: Command): void {
  const command = withSettings(program.command('install-mod <game> [folder]'))
    .description("Copy a game's mod from a folder into the game")
    .option('--sums <file>', "The files' SHA-256 digests (default: SHA256SUMS in the folder)")
    .option('--undo', 'Take back the last installation')
    .option('--dry-run', 'Only show the plan')
    .option(...ASKS_FIRST);
  define(command, async (game: string, folder: string | undefined, flags: InstallFlags) => {
    if (!folder === !flags.undo) throw fault('USAGE', "install-mod takes the folder with the mod's files, or --undo.");
    const { installPlan, outline, siteOf, undoPlan } = await import('../../connect/mods/plan.ts');
    const options = optionsOf(flags, [game]);
    const site = siteOf(homeFolder(options.env), game, options, flags.undo);
    const planNow = () => (folder ? installPlan(site, resolve(folder), flags.sums) : undoPlan(site));
    const { text, files } = outline(planNow());
    const report = { modDir: site.modDir, files, changed: false };
    if (flags.dryRun) return done(`${text}\nNothing was changed.`, report);
    if (folder && files.every(({ step }) => step === 'keep'))
      return done(`These files are installed in ${site.modDir} already.`, report);

    refuseWhileRunning(site.name, site.mod.processes);
    await confirm(`${text}\nGo ahead?`, flags);
    // The question may have been open for a long time.
    refuseWhileRunning(site.name, site.mod.processes);
    const plan = planNow();
    if (outline(plan).text !== text) throw fault('BAD_FILE', 'The files changed while the question was open.');
    plan.carryOut();
    const after = folder ? `Done. To take it back: gamehost install-mod ${game} --undo` : 'Done.';
    return done(`${text}\n${after}`, { ...report, changed: true, backup: plan.backup });
  });
}
