import type { Command } from 'commander';
import { differencesText } from '../../../core/packaging/lock.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import { noSuch } from '../../../core/util/suggest.ts';
import { ASKS_FIRST, callRunningHost, confirm, define, done, type Flags } from './command.ts';

export function addTrust(program: Command): void {
  const command = program
    .command('trust <id>')
    .description("Let a changed pack in the home's games folder run")
    .option(...ASKS_FIRST);
  define(command, async (id: string, flags: Flags) => {
    const [{ idsIn, listPack, scanPackFolders }, { approve }] = await Promise.all([
      import('../../../host/packs/catalogue.ts'),
      import('../../../host/packs/pins.ts'),
    ]);
    const home = homeFolder();
    const folders = scanPackFolders(home);
    const listing = listPack(home, id, folders, true);
    if (!listing) throw fault('UNKNOWN_GAME', noSuch('game', id, idsIn(folders)));
    const { waiting, problem, dir, pack } = listing;
    if (!waiting && problem) throw problem;
    if (!waiting) return done(`${id} is trusted already.`, { hash: pack?.hash });
    const changes = differencesText(waiting.changes);
    await confirm(
      `Trust ${id} ${waiting.version} in ${dir}?\nsha256 ${waiting.hash}\nChanges: ${changes}\nIts code will run with your rights.`,
      flags,
    );
    approve(home, id, waiting.hash);
    const reloaded = await callRunningHost('reload', { game: id });
    return reloaded && !reloaded.body.ok
      ? reloaded
      : done(`Trusted ${id} ${waiting.version}, sha256 ${waiting.hash}. Changes: ${changes}`, waiting);
  });
}
