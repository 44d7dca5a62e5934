import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../core/protocol/errors.ts';
import type { ReplyBody } from '../../../../core/protocol/reply.ts';
import type { CommandName } from '../commands.ts';
import type { State } from '../protocol.ts';
import { command, get, SignedOut } from './api.ts';

const POLL_MS = 500;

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

export function useLive(seat: string | undefined): Live & { refresh: () => void } {
  const [live, setLive] = useState<Live>({});
  const [round, setRound] = useState(0);
  const poll = async (isCurrent: () => boolean) => {
    try {
      const state = await get<State>('state', seat ? { seat } : {});
      if (isCurrent()) setLive({ state });
    } catch (error) {
      const trouble = error instanceof TypeError ? 'The host does not answer.' : messageOf(error);
      if (isCurrent()) setLive(({ state }) => (error instanceof SignedOut ? { signedOut: true } : { state, trouble }));
    }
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
  result?: ReplyBody;
  /** Does nothing while an earlier command is under way, so a double click acts once. */
  send: (name: CommandName, args?: object) => Promise<ReplyBody | undefined>;
}

export function useSender(game: string, refresh: () => void): Sender {
  const [shown, setShown] = useState<Omit<Sender, 'send'>>({ busy: false });
  const underWay = useRef(false);
  const send: Sender['send'] = async (name, args) => {
    if (underWay.current) return undefined;
    underWay.current = true;
    setShown({ busy: true });
    let result = await command(name, game, args);
    while (result.outcome === 'running' && (name === 'act' || name === 'run')) result = await command('wait', game);
    underWay.current = false;
    setShown({ busy: false, sent: name, result });
    refresh();
    return result;
  };
  return { ...shown, send };
}
