import { changedLines, blocksOf } from '../../../core/observation/blocks.ts';
import { observationOf, statusText } from '../../../core/observation/render.ts';
import type { Status } from '../../../core/pack/view.ts';
import { Actions } from '../../../core/play/actions.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { plainReply, type Reply } from '../../../core/protocol/reply.ts';
import type { ActionSpec } from '../../../schemas/types/manifest.js';
import { readFolder, verifyFolder } from '../../packs/folder.ts';
import { putInStore } from '../../packs/store.ts';
import { seated, type OwnerHandler } from '../request.ts';
import { closeSeats, DevPack } from './dev-pack.ts';
import { dropLinkUnderNextAction } from './drop-link.ts';

/** What a client was last shown, whole. */
export interface Inspection {
  status: Status;
  view: Record<string, Record<string, unknown>>;
  legal: { action: string; args: Record<string, unknown> }[];
  actions: Record<string, ActionSpec>;
  /** The full observation, without events and definitions. */
  text: string;
  /** The sections that the host had to cut. */
  cut: string[];
  /** A digest of what `read` returned. */
  state: string;
  /** What the pack exports in vain. */
  oversights: string[];
}

const answer = (fields?: Record<string, unknown>): Reply => plainReply({ ok: true, fields });

/** Runs a snapshot of the author's folder, in place of any pack with its id. */
const lend: OwnerHandler = async ({ client, services }, { snapshot, dir, watch }) => {
  const pack = putInStore(services.home, verifyFolder(readFolder(String(snapshot))));
  const lent = DevPack.of(services, client, pack.manifest.id);
  if (watch) lent.news();
  await lent.serve(pack, String(dir));
  return answer();
};

const unlend: OwnerHandler = async ({ client }, { game }) => {
  await DevPack.held(client, String(game)).end();
  return answer();
};

const news: OwnerHandler = async ({ client, signal }, { game }) =>
  answer({ items: await DevPack.held(client, String(game)).news().take(signal) });

/** Reads nothing from the game, so it is exactly the state of the caller's last reply. */
const inspect: OwnerHandler = (request, { game }) => {
  const { name, seat, instance, caller } = seated(request, String(game));
  const shown = seat.shownViews.shown(caller);
  if (!shown) throw fault('NOT_OBSERVED', 'You have not been shown the game.');
  const { view, state } = shown.sight;
  const actions = new Actions(instance.manifest.actions, view.actions, caller.permits);
  const blocks = blocksOf(view, actions);
  const inspection: Inspection = {
    ...observationOf(view, actions, [], Date.now()),
    actions: Object.fromEntries(actions.listed()),
    text: [`${name} rev ${shown.rev}: ${statusText(view, Date.now())}`, ...changedLines(blocks)].join('\n'),
    cut: [...blocks].filter(([, { hidden }]) => hidden).map(([section]) => section),
    state,
    oversights: instance.supervisor.oversights,
  };
  return answer({ inspection });
};

const dropLink: OwnerHandler = (request, { game }) => {
  dropLinkUnderNextAction(seated(request, String(game)).instance);
  return answer();
};

const unseat: OwnerHandler = async ({ services }, { game }) => {
  await closeSeats(services, String(game));
  services.registry.refresh([String(game)]);
  return answer();
};

/** For `gamehost dev`, `test` and `remove`. */
export const AUTHOR_HANDLERS = { lend, unlend, news, inspect, dropLink, unseat };
