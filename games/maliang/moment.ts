import type { View } from 'gamehost/pack';
import { choicesOf } from './choices.ts';
import { fieldsOf, type Fields } from './fields.ts';
import { placeOf, type World } from './wire.ts';

/** What kind of moment the game is in: whether it moves, whether it listens, and what a decision rests on. */

const PROGRESS_CAPTIONS = new Set(['施法中…', '施法中', '拼上啦…', '拼好啦！']);
const MOVING = new Set(['APPROACH', 'RECORDING', 'THINKING', 'COOLDOWN']);
const LONG_GATES = new Set(['loading_world', 'loading_intro', 'stage_active']);
/** An ordinary load is waited through. The opening show takes minutes, so the reply then says to wait. */
const LOAD_PATIENCE_MS = 12_000;
/** Early in a conversation the microphone can open and shut again. */
const MICROPHONE_QUIET_MS = 400;
/** A new world stands empty for a moment before it says that it is loading. */
const EMPTY_WORLD_QUIET_MS = 1_500;

/** A page's flags keep their last values once it has been turned, so each counts only on its own page. */
function onboardingMoves(now: Fields): boolean {
  switch (now.onboarding_page) {
    case 'intro':
      return now.onboarding_intro_submitting && !now.onboarding_intro_confirm && !now.vc_open;
    case 'avatar_chat':
      return now.onboarding_chat_busy;
    case 'generate':
      return now.onboarding_refine_busy || !now.onboarding_refine_ready;
    default:
      return now.onboarding_page === '';
  }
}

function worldMoves(now: Fields): boolean {
  if (now.transitioning || now.homing || now.phone_settling) return true;
  if (now.vc_confirming) return false;
  const isAddressed = now.selected !== '' || now.naming_item !== '';
  if (isAddressed && (now.speaking || now.fsm_state === 'SPEAKING')) return true;
  return (
    MOVING.has(now.fsm_state) || now.vc_recording || (now.in_creation && PROGRESS_CAPTIONS.has(now.creation_question))
  );
}

export function paceOf(world: World): Pick<View, 'status' | 'quietMs'> {
  const now = fieldsOf(world.state);
  const place = placeOf(world);
  if (world.isCovered) return { status: 'idle', quietMs: LOAD_PATIENCE_MS };
  if (place === 'menu') return { status: 'turn' };
  // A page that is not named cannot be waited out.
  const isNamed = world.state.onboarding_page !== undefined;
  if (place === 'onboarding') return { status: isNamed && onboardingMoves(now) ? 'busy' : 'turn' };
  if (place === 'loading' || LONG_GATES.has(now.gate_reason)) return { status: 'idle', quietMs: LOAD_PATIENCE_MS };
  if (worldMoves(now)) return { status: 'busy' };
  if (!now.ws_open && now.npc_count <= 1) return { status: 'turn', quietMs: EMPTY_WORLD_QUIET_MS };
  return { status: 'turn', quietMs: now.selected === '' ? undefined : MICROPHONE_QUIET_MS };
}

export function isReady(world: World): boolean {
  const now = fieldsOf(world.state);
  return (
    !world.isCovered && now.ws_open && now.world_id !== '' && !now.bootstrapping && !LONG_GATES.has(now.gate_reason)
  );
}

/** The game's `say` action is off while naming and absent in onboarding, although speech is heard in both. */
export function whyMute(world: World): string | undefined {
  const now = fieldsOf(world.state);
  if (world.isCovered) return 'loading_picture';
  if (now.vc_confirming) return 'confirm_first';
  if (now.naming_item !== '') return now.speaking ? 'mic_closed' : undefined;
  if (placeOf(world) === 'onboarding') return now.vc_open && !onboardingMoves(now) ? undefined : 'mic_closed';
  const listed = world.actions.find(({ kind }) => kind === 'say');
  return listed?.enabled ? undefined : listed?.reason_disabled || 'mic_closed';
}

/** Going somewhere rests only on where the player is, and on what leaving would interrupt. */
export function travelBasis(world: World): unknown {
  const now = fieldsOf(world.state);
  return [placeOf(world), now.world_id, now.scene_id, now.selected, now.in_creation, now.naming_item];
}

/** It leaves out where anyone stands, and so whether they are on the screen. */
export function basisOf(world: World): unknown {
  const now = fieldsOf(world.state);
  const controls = choicesOf(world).flatMap(({ action, name }) => (action === 'press' ? [name] : []));
  return [
    travelBasis(world),
    [now.selected === '' ? '' : now.banner_text, now.talk_pid, now.creation_question, now.vc_confirming],
    [now.phone_open, now.phone_app, now.bag_items, now.gate_reason, controls],
    [now.onboarding_page, now.onboarding_intro_confirm, now.onboarding_refine_count],
  ];
}

/** Developers' overlays, credits, the phone's clock and the echo of the player's own words. */
const NOISE = /^tile \(|^\d+ fps|^语音耗时|CC BY|^\d\d:\d\d$|^听到：/;

export function screenTexts({ texts }: World): string[] {
  return [...new Set(texts.map((text) => text.trim()))].filter((text) => text !== '' && !NOISE.test(text));
}

/** Differs once a press or a sentence has visibly done something. */
export function appearanceOf(world: World): string {
  const now = fieldsOf(world.state);
  const controls = world.actions
    .filter(({ kind }) => kind === 'press')
    .map(({ action_id, enabled }) => [action_id, enabled]);
  const labels = screenTexts(world).filter((text) => text !== now.banner_text);
  const modes = [now.placing, now.refine_active, now.remixing, now.guide_active, now.wallet, now.banner_text];
  return JSON.stringify([basisOf(world), controls, labels, modes]);
}
