import type { Command } from 'commander';
import { differencesText } from '../../../core/packaging/lock.ts';
import { rightsText } from '../../../core/packaging/rights.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import { noSuch } from '../../../core/util/suggest.ts';
import { ASKS_FIRST, confirm, define, done, type Flags, type Result } from './command.ts';

export function addTrust(program: Command): void {
  const command = program
    .command('trust <id>')
    .description('Agree to run a pack that has changed, or that asks for more than the default rights')
    .option(...ASKS_FIRST);
  define(command, async (id: string, flags: Flags) => {
    const [{ idsIn, listPack, scanPackFolders }, { approve }, { shownRights }, { loadPack }] = await Promise.all([
      import('../../../host/packs/catalogue.ts'),
      import('../../../host/packs/pins.ts'),
      import('../../../host/packs/shown-rights.ts'),
      import('../../author/load.ts'),
    ]);
    const home = homeFolder();
    const folders = scanPackFolders(home);
    const listing = listPack(home, id, folders, true);
    if (!listing) throw fault('UNKNOWN_GAME', noSuch('game', id, idsIn(folders)));
    const { waiting, problem, dir, pack, unloadable } = listing;
    const onceLoaded = async (result: Result) => {
      const loaded = await loadPack(home, id, { consented: true });
      return loaded.body.ok ? result : loaded;
    };
    if (!waiting && problem && !unloadable) throw problem;
    if (!waiting) {
      const trusted = unloadable?.pack ?? pack;
      const rights = trusted ? `\n${rightsText(shownRights(trusted))}` : '';
      return onceLoaded(done(`${id} is trusted already.${rights}`, { hash: trusted?.hash }));
    }
    const changes = differencesText(waiting.changes);
    await confirm(
      `Trust ${id} ${waiting.version} in ${dir}?\nsha256 ${waiting.hash}\nChanges: ${changes}\n${rightsText(waiting.rights)}`,
      flags,
    );
    approve(home, id, waiting.hash);
    return onceLoaded(
      done(
        `Trusted ${id} ${waiting.version}, sha256 ${waiting.hash}. Changes: ${changes}\n${rightsText(waiting.rights)}`,
        waiting,
      ),
    );
  });
}
