import { traitsOf } from '../../core/packaging/link-traits.ts';
import { fault } from '../../core/protocol/errors.ts';
import { findGame } from '../launch/game-folder.ts';
import type { LinkSet } from '../links/link-set.ts';
import { refuseUnshownLink, type Asker } from '../machine/allowed.ts';
import { grantOf } from '../machine/granted-folders.ts';
import { modChecks } from '../machine/mod-checks.ts';
import { PackFolder } from '../machine/pack-folder.ts';
import { isPortFree } from '../machine/ports.ts';
import { findProgram } from '../machine/programs.ts';
import type { HostApi, PlayerMethod } from '../runner/protocol.ts';
import type { Connection } from './connection.ts';
import type { SeatDenials } from './seat-denials.ts';

export type PlayerHandler = (method: PlayerMethod, args: unknown[]) => Promise<unknown>;

/** Read at each call, because a reload may replace any of them. */
interface Parts extends Asker {
  readonly links: LinkSet;
  readonly connection: Connection;
  readonly denials: SeatDenials;
  failed(error: unknown): void;
}

/** What a runner may ask of the host. `players` has the flow scripts that are running, by number. */
export function hostApiFor(instance: Parts, players: Map<number, PlayerHandler>): HostApi {
  /** A main stream is opened only to be greeted, or by a pack that asks for it. Other links open on first use. */
  const usable = (link: string | undefined): Promise<void> | undefined => {
    const { links, connection } = instance;
    if (links.link(link).isOpen) return undefined;
    const isMainStream = (link ?? links.mainName) === links.mainName && !traitsOf(links.spec(link)).connectionless;
    if (isMainStream && !connection.isGreeting) throw fault('NOT_CONNECTED', 'The link to the game is closed.');
    return links.open(link);
  };
  return {
    open(link, options) {
      const { links } = instance;
      if (options && !links.isReplay)
        refuseUnshownLink(instance, link ?? links.mainName ?? '', links.spec(link), options);
      return links.open(link, options);
    },
    async request(link, frame, options) {
      await usable(link);
      return instance.links.request(frame, options, link);
    },
    async send(link, frame) {
      try {
        await usable(link);
        await instance.links.exchange({ frame, paired: false }, link).receipt;
      } catch (error) {
        // The pack does not wait for a send, so nobody else would learn of it.
        instance.failed(error);
      }
    },
    close: (link) => instance.links.link(link).close('the pack closed it'),
    findGame: () => findGame(instance.manifest.mod, instance.settings),
    modChecks: (modAnswers) => modChecks(instance.manifest, instance.settings, modAnswers),
    findProgram: (name, search = {}) => findProgram(name, search, instance.settings),
    folder(name, method, args) {
      const folder = new PackFolder(grantOf(instance, name));
      const given = args.map((arg) => arg ?? undefined);
      return (folder[method] as (...all: unknown[]) => unknown).apply(folder, given);
    },
    isDenied: (action, kind, gameName) =>
      instance.denials.covers(instance.manifest.id, action, kind, gameName ?? undefined),
    isPortFree,
    async play(run, method, args) {
      const play = players.get(run);
      if (!play) throw fault('STOPPED', 'The flow has ended.');
      const given = args.map((arg) => arg ?? undefined);
      return play(method, given);
    },
    flush() {},
  };
}
