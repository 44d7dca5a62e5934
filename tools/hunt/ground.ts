import { traitsOf } from '../../core/packaging/link-traits.ts';
import { fault } from '../../core/protocol/errors.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import { ownedGame, type OwnerOptions } from '../evaluate/venue.ts';
import { readDraft } from '../testkit/draft.ts';
import { targetOf, type Target } from '../testkit/target.ts';

/** Where a hunt plays. */
export interface Ground {
  manifest: Manifest;
  target: Target;
  settings: JsonObject;
  /** What to ask the owner first, if the hunt does not start the game itself. */
  question?: string;
}

const LOOKS_LIKE_A_FOLDER = /[\\/]|^\.\.?$/;
const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

function startsItsOwnGame({ links = {}, launch }: Manifest): boolean {
  const [main] = Object.values(links);
  return main ? traitsOf(main).ownsProgram === true : !launch;
}

/** A browser of our own may still be pointed at someone's live game. */
function remoteAddressIn(settings: JsonObject): string | undefined {
  return Object.values(settings)
    .filter(
      (value): value is string => typeof value === 'string' && /^\s*(http|ws)s?:/i.test(value) && URL.canParse(value),
    )
    .map((address) => new URL(address))
    .find(({ hostname }) => !LOOPBACK.test(hostname))?.origin;
}

/** `game` is an installed pack's id, or the folder of a pack that is being written. The owner's home is only read. */
export async function groundOf(game: string, owner: OwnerOptions, launch = false): Promise<Ground> {
  const isFolder = LOOKS_LIKE_A_FOLDER.test(game);
  const owned = isFolder ? undefined : ownedGame(game, owner);
  const draft = owned?.pack ?? (await readDraft(game));
  if (typeof draft === 'string')
    throw fault(
      'BAD_PACK',
      `${draft}\nA folder here is a pack's. For a game's own folder, name its driver and use --set.`,
    );
  const { manifest } = draft;
  const settings = owned?.settings ?? owner.set ?? {};
  const hasStandIn = isFolder && !launch && manifest.standIn !== undefined;
  const isOurs = hasStandIn || launch || startsItsOwnGame(manifest);
  if (!manifest.start && !startsItsOwnGame(manifest))
    throw fault('NOT_SUPPORTED', `${manifest.id} cannot start anew: its manifest names no "start" action.`);
  const target = targetOf(draft, { settings, env: owner.env, launch, real: !hasStandIn && !launch });
  const remote = remoteAddressIn(settings);
  const place = remote ? `the game at ${remote}` : `the ${manifest.game.name} that is running`;
  const question = `The hunt did not start ${place}. It will act at random there and begin new matches, so the game in progress may be lost. Go on?`;
  return { manifest, target, settings, question: isOurs && !remote ? undefined : question };
}
