import { GameError, steadyNow, type Observation, type Player, type Script } from 'gamehost/pack';
import type { Fields } from './fields.ts';
import type { Call, Settings } from './plugin.js';
import { NOT_HEARD } from './view.ts';

type Child = Player<Call, Settings>;

const NAMING = "state.naming_item != ''";
const SPEECH_TRIES = 30;
const INTENT_TRIES = 4;
/** On the real game a tap misses now and then, most often just after a load. */
const TAP_TRIES = 4;
const LATE_EFFECT_SECONDS = 3;
const MISSED = new Set(['NOT_SETTLED', 'WRONG_PARTNER']);
const QUESTIONS = 8;
/** The backend's limit is counted by the minute, so the tries together outlast it. */
const RATE_PAUSE_SECONDS = 20;
const ONBOARDING_MS = 300_000;
const OPENING_SHOW_SECONDS = 420;
/** Refusals that only mean that the game moved on while the action was on its way. */
const TOO_LATE = new Set(['STALE', 'NOT_LEGAL', 'UNAVAILABLE', 'gate_closed', 'mic_closed']);

const stateOf = (seen: Observation) => seen.view.state as Fields;
const placeIn = (seen: Observation) => seen.view.game?.place;
const press = (button: string): Call => ({ action: 'press', args: { button } });
const pause = (child: Child, seconds: number) => child.waitAtMost('false', seconds);

function buttonsIn({ legal }: Observation): string[] {
  return legal.filter(({ action }) => action === 'press').map(({ args }) => String(args.button));
}

/** False if the moment for it had passed. Any other failure ends the flow. */
async function tried(child: Child, call: Call): Promise<boolean> {
  const { outcome, code = 'NOT_DONE', message = '' } = await child.attempt(call);
  if (outcome !== 'done' && !TOO_LATE.has(code)) throw new GameError(code, `${call.action}: ${message}`);
  return outcome === 'done';
}

/** Taps until it has worked. `sign` is a condition that shows so, for an effect that comes late. */
async function tap(child: Child, call: Call, sign: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    const { outcome, code = 'TAP_MISSED', message = '', unverified } = await child.attempt(call);
    if (outcome === 'done' && !unverified) return;
    const mayRepeat = unverified === true || MISSED.has(code) || TOO_LATE.has(code);
    if (mayRepeat && (await child.waitAtMost(sign, LATE_EFFECT_SECONDS))) return;
    if (!mayRepeat || tries === TAP_TRIES)
      throw new GameError(code, `${call.action}${tries > 1 ? `, ${tries} times` : ''}: ${message}`);
    child.progress(`${call.action} again`);
    await child.wait(undefined, 60);
  }
}

function pressCard(child: Child, card: string, seen: Observation): Promise<void> {
  const asked = JSON.stringify(stateOf(seen).creation_question);
  return tap(child, press(card), `!state.in_creation || state.creation_question != ${asked}`);
}

/** The microphone can shut just after it opened, so a refusal is simply tried again. */
async function sayWhenHeard(child: Child, text: string, isName = false): Promise<Observation> {
  for (let tries = 0; tries < SPEECH_TRIES; tries++) {
    const seen = await child.wait(isName ? `'say' in legal || !(${NAMING})` : "'say' in legal", 60);
    if (isName && stateOf(seen).naming_item === '') throw new GameError('NOT_NAMED', 'The naming window has closed.');
    if (await tried(child, { action: 'say', args: { text } })) return child.observe();
    await pause(child, 0.5);
  }
  throw new GameError('gate_closed', `Nobody listened in ${SPEECH_TRIES} tries.`);
}

async function leaveMenu(child: Child): Promise<Observation> {
  const seen = await child.wait("game.place != 'loading'", 120);
  if (placeIn(seen) !== 'menu') return seen;
  await tap(child, press('start'), "game.place != 'menu'");
  return child.wait("game.place in ['world', 'onboarding']", 120);
}

async function awaitWorld(child: Child): Promise<{ message: string; data: object }> {
  child.progress('waiting for the world to load');
  await child.wait("game.place == 'world' && status == 'turn'", OPENING_SHOW_SECONDS);
  let seen = await child.waitAtMost("game.ready || status == 'idle'", 20);
  if (seen?.status === 'idle') seen = await child.waitAtMost('game.ready', OPENING_SHOW_SECONDS);
  if (!seen) throw new GameError('OFFLINE', 'The world is there, but the game has not reached its backend.');
  const { world_id, scene_id } = stateOf(seen);
  return { message: `in ${scene_id}`, data: { world_id, scene_id } };
}

async function turnPage(child: Child, seen: Observation, intro: string): Promise<unknown> {
  const { onboarding_page: page, vc_open: listens } = stateOf(seen);
  const buttons = buttonsIn(seen).filter((name) => name !== 'Onboarding');
  const button = page === 'avatar_chat' ? buttons[0] : buttons.find((name) => name === 'next' || name === 'yes');
  const sentence = page === 'intro' ? intro : page === 'avatar_chat' ? '我喜欢蓝色' : undefined;
  child.progress(`page ${page}`);
  if (button !== undefined) return tried(child, press(button));
  const spoke = listens && sentence !== undefined && (await tried(child, { action: 'say', args: { text: sentence } }));
  return spoke || pause(child, 1);
}

async function nameCreation(child: Child, name: string): Promise<void> {
  await sayWhenHeard(child, name, true);
  const asked = await child.wait(`state.vc_confirming || !(${NAMING})`, 15);
  if (!stateOf(asked).vc_confirming)
    throw new GameError('NOT_NAMED', 'The window closed before the name was confirmed.');
  await child.act({ action: 'confirm', args: { choice: 'accept' } });
  await child.wait(`!(${NAMING})`, 25);
}

async function startCreation(child: Child, intent: string): Promise<void> {
  const seen = await child.wait(undefined, 60);
  const { in_creation: creating, wallet, selected } = stateOf(seen);
  if (creating) return;
  if (wallet.flowers < 1) throw new GameError('NO_FLOWERS', 'A creation costs a flower, and the player has none.');
  const people = Object.values(seen.view.map ?? {}) as { id: string; name: string }[];
  const who = people.find(({ id }) => id.startsWith('fairy:'))?.name;
  if (who === undefined) throw new GameError('NO_FAIRY', 'The fairy is not in this scene.');
  if (stateOf(seen).phone_open) await child.act({ action: 'phone', args: { op: 'close' } });
  if (selected !== who) await tap(child, { action: 'talk', args: { who } }, `state.selected == ${JSON.stringify(who)}`);
  for (let tries = 0; tries < INTENT_TRIES; tries++) {
    child.progress(`asking ${who}`);
    const answered = await sayWhenHeard(child, intent);
    const seconds = stateOf(answered).banner_text.includes(NOT_HEARD) ? RATE_PAUSE_SECONDS : 30;
    if (await child.waitAtMost(`state.in_creation || ${NAMING}`, seconds)) return;
  }
  throw new GameError('NO_CREATION', `${who} began no creation in ${INTENT_TRIES} tries.`);
}

/** The next question, the naming window, or the end of the creation. */
async function afterAnswer(child: Child): Promise<Observation> {
  const seen = await child.wait(undefined, 120);
  const { in_creation: creating, naming_item: item } = stateOf(seen);
  return creating || item !== '' ? seen : ((await child.waitAtMost(NAMING, 5)) ?? child.observe());
}

async function answerQuestion(child: Child, seen: Observation): Promise<void> {
  const { creation_options: options, creation_category: category, creation_question: question } = stateOf(seen);
  const label = (options.find(({ id }) => category === 'recipient' && id === 'self') ?? options[0])?.label;
  child.progress(question);
  if (label !== undefined && buttonsIn(seen).includes(label)) await pressCard(child, label, seen);
  else await sayWhenHeard(child, label ?? '对呀就是这样');
}

export const SCRIPTS: Record<string, Script<Call, Settings>> = {
  async enter_world(child) {
    if (placeIn(await leaveMenu(child)) === 'onboarding')
      throw new GameError('NO_CHARACTER', 'There is no saved character. Run the flow onboarding.');
    return awaitWorld(child);
  },

  async onboarding(child, { name, intro }) {
    const sentence = (intro as string | undefined) ?? `我叫${name as string}`;
    const deadline = steadyNow() + ONBOARDING_MS;
    for (let seen = await leaveMenu(child); placeIn(seen) === 'onboarding';) {
      if (steadyNow() > deadline)
        throw new GameError('STUCK', `Onboarding has not got past the page ${stateOf(seen).onboarding_page}.`);
      if (seen.status === 'turn') await turnPage(child, seen, sentence);
      seen = await child.wait("status == 'turn' || game.place != 'onboarding'", 120);
    }
    return awaitWorld(child);
  },

  async naming_e2e(child, { name, intent }) {
    await startCreation(child, intent as string);
    let seen = await afterAnswer(child);
    for (let asked = 0; asked < QUESTIONS && stateOf(seen).in_creation && !stateOf(seen).naming_item; asked++) {
      await answerQuestion(child, seen);
      seen = await afterAnswer(child);
      if (stateOf(seen).banner_text.includes(NOT_HEARD) && stateOf(seen).banner_visible && stateOf(seen).in_creation)
        await pause(child, RATE_PAUSE_SECONDS);
    }
    const item = stateOf(seen).naming_item;
    if (item === '') throw new GameError('NOT_NAMED', 'No naming window opened.');
    await nameCreation(child, name as string);
    return { message: `named ${name as string}`, data: { naming_item: item, name } };
  },

  async pick_card(child, { card, name }) {
    const seen = await child.observe();
    if (!buttonsIn(seen).includes(card as string))
      throw new GameError('NOT_LEGAL', `There is no card ${JSON.stringify(card)}, only ${buttonsIn(seen).join(', ')}.`);
    await pressCard(child, card as string, seen);
    const { naming_item: item, in_creation: creating } = stateOf(await afterAnswer(child));
    if (item === '') return { message: creating ? 'there is another question' : 'the creation ended without naming' };
    await nameCreation(child, name as string);
    return { message: `named ${name as string}`, data: { naming_item: item, name } };
  },
};
