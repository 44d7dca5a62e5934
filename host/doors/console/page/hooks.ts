import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../core/protocol/errors.ts';
import type { ReplyBody } from '../../../../core/protocol/reply.ts';
import type { JsonObject } from '../../../../core/util/json.ts';
import type { CommandName } from '../commands.ts';
import type { State } from '../protocol.ts';
import { command, get, SignedOut } from './api.ts';

const POLL_MS = 500;
/** A host that is suspended or stuck takes a request and never answers it. */
const SILENCE_MS = 3_000;
const SILENT = 'The host does not answer: it is busy or suspended. This page is out of date until it does.';
/** A host that restarts is back by then. */
const RESTART_MS = 8_000;
/** Longer than a double click, whose second half would land on whatever has moved under the pointer. */
const SETTLE_MS = 600;
const SETTLING: CommandName[] = ['act', 'run', 'join', 'launch'];

/** Runs a task now and again after each pause, while the tab is in view. */
export function useRepeated(task: (isCurrent: () => boolean) => Promise<unknown>, ms: number, inputs: unknown[]): void {
  useEffect(() => {
    let current = true;
    let timer: number | undefined;
    const step = async () => {
      if (!document.hidden) await task(() => current);
      if (current) timer = window.setTimeout(() => void step(), ms);
    };
    void step();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, inputs);
}

export interface Live {
  state?: State;
  signedOut?: boolean;
  /** Why the state is no longer fresh. */
  trouble?: string;
}

function troubleOf(error: unknown, lastedMs: number): string {
  if (!(error instanceof TypeError)) return `${messageOf(error)} This page is out of date.`;
  return lastedMs < RESTART_MS
    ? 'The console does not answer, so this page is out of date. Its host may be restarting.'
    : 'The console has ended. Run gamehost console again, and open the new link.';
}

export function useLive(seat: string | undefined): Live & { refresh: () => void } {
  const [live, setLive] = useState<Live>({});
  const [round, setRound] = useState(0);
  const failingSince = useRef<number | undefined>(undefined);
  const poll = async (isCurrent: () => boolean) => {
    const silence = setTimeout(() => setLive(({ state }) => ({ state, trouble: SILENT })), SILENCE_MS);
    try {
      const state = await get<State>('state', seat ? { seat } : {});
      failingSince.current = undefined;
      if (isCurrent()) setLive({ state });
    } catch (error) {
      const trouble = troubleOf(error, performance.now() - (failingSince.current ??= performance.now()));
      if (isCurrent()) setLive(({ state }) => (error instanceof SignedOut ? { signedOut: true } : { state, trouble }));
    }
    clearTimeout(silence);
  };
  useRepeated(poll, POLL_MS, [seat, round]);
  return { ...live, refresh: () => setRound((before) => before + 1) };
}

/** Loads again when an input changes, and keeps the last value meanwhile. */
export function useLoaded<Value>(load: () => Promise<Value | undefined>, inputs: unknown[]): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    let current = true;
    load()
      .then((loaded) => current && loaded !== undefined && setValue(loaded))
      .catch(() => {});
    return () => void (current = false);
  }, inputs);
  return value;
}

export function useRoute(): string {
  const read = () => new URLSearchParams(location.hash.slice(1)).get('at') ?? '';
  const [route, setRoute] = useState(read);
  useEffect(() => {
    const changed = () => setRoute(read());
    addEventListener('hashchange', changed);
    return () => removeEventListener('hashchange', changed);
  }, []);
  return route;
}

export interface Sender {
  busy: boolean;
  sent?: CommandName;
  /** The action or flow that was sent. */
  subject?: string;
  result?: ReplyBody;
  /** Does nothing while `busy`, which for a move outlasts a double click. */
  send: (name: CommandName, args?: JsonObject) => Promise<ReplyBody | undefined>;
  /** Drops a result that no longer holds. */
  forget: () => void;
}

/** A failure to reach the game is forgotten once the seat is `connected`. */
export function useSender(game: string, refresh: () => void, connected = false): Sender {
  const [shown, setShown] = useState<Omit<Sender, 'send' | 'forget'>>({ busy: false });
  const underWay = useRef(false);
  useEffect(() => {
    if (connected) setShown((before) => (isUnreached(before.result) ? { busy: before.busy } : before));
  }, [connected]);
  const send: Sender['send'] = async (name, args) => {
    if (underWay.current) return undefined;
    underWay.current = true;
    const about = { sent: name, subject: (args?.action ?? args?.name) as string | undefined };
    const settled = new Promise((resolve) => setTimeout(resolve, SETTLING.includes(name) ? SETTLE_MS : 0));
    setShown({ ...about, busy: true });
    let result = await command(name, game, args);
    while (result.outcome === 'running' && (name === 'act' || name === 'run')) result = await command('wait', game);
    while (result.outcome === 'running' && name === 'launch') result = await command(name, game);
    setShown({ ...about, busy: true, result });
    refresh();
    await settled;
    underWay.current = false;
    setShown((before) => ({ ...before, busy: false }));
    return result;
  };
  return { ...shown, send, forget: () => setShown((before) => ({ ...before, result: undefined })) };
}

export function isUnreached(result: ReplyBody | undefined): boolean {
  return result?.code === 'NOT_CONNECTED' || result?.code === 'LINK_LOST';
}
