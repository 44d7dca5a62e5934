import { Protocol } from '@pkmn/protocol';

export type SideId = 'p1' | 'p2';

/** One line of the simulator's log, `|kind|arg|arg|[tag] value`, as clients read it. A bare tag is `true`. */
export interface Line {
  kind: string;
  args: string[];
  tags: { from?: string; of?: string; [tag: string]: string | true | undefined };
}

/** The part of the log that one side may read. After `|split|SIDE` comes that side's line, then everyone else's. */
export function textsFor(side: SideId, log: string[]): string[] {
  const texts: string[] = [];
  for (let at = 0; at < log.length; at++) {
    let text = log[at] ?? '';
    if (text.startsWith('|split|')) {
      text = log[at + (text === `|split|${side}` ? 1 : 2)] ?? '';
      at += 2;
    }
    texts.push(text);
  }
  return texts;
}

export function linesFor(side: SideId, log: string[]): Line[] {
  return textsFor(side, log).flatMap((text) => {
    if (text.length < 2) return [];
    const { args, kwArgs } = Protocol.parseBattleLine(text);
    const [kind = '', ...rest] = args as readonly string[];
    return { kind, args: rest, tags: kwArgs as Line['tags'] };
  });
}

export function foeOf(side: SideId): SideId {
  return side === 'p1' ? 'p2' : 'p1';
}

export function sideOf(ident = ''): SideId | undefined {
  return /^p[12]/.exec(ident)?.[0] as SideId | undefined;
}

export function nameOf(ident: string): string {
  return ident.slice(ident.indexOf(': ') + 2);
}

/** `move: Stealth Rock` is the effect `Stealth Rock`. */
export function effectName(effect = ''): string {
  return effect.replace(/^(move|ability|item|pokemon): ?/, '');
}

/** Reads `74/100 par` and `0 fnt`. */
export function conditionOf(text: string): { percent: number; status: string } {
  const [health = '', status = ''] = text.split(' ');
  const [now = 0, full = 100] = health.split('/').map((part) => parseInt(part, 10));
  return { percent: Math.ceil((100 * now) / full), status };
}

/** Reads `Palafin, L77, M, tera:Water`. */
export function detailsOf(text: string): { species: string; level: number; gender?: string; tera?: string } {
  const [species = '', ...parts] = text.split(', ');
  const after = (prefix: string) => parts.find((part) => part.startsWith(prefix))?.slice(prefix.length);
  return {
    species,
    level: Number(after('L') ?? 100),
    gender: parts.find((part) => part === 'M' || part === 'F'),
    tera: after('tera:'),
  };
}

export interface Slot {
  id: string;
  /** With what depends on the user, as in `Hidden Power Ice 70`. */
  move: string;
  pp?: number;
  maxpp?: number;
  disabled?: boolean | string;
}

/** What the simulator tells one side about its own team when it asks for a choice. */
export interface Request {
  wait?: boolean;
  forceSwitch?: boolean[];
  active?: {
    moves: Slot[];
    trapped?: boolean;
    canTerastallize?: string;
    canMegaEvo?: boolean;
    canUltraBurst?: boolean;
    canDynamax?: boolean;
    canZMove?: ({ move: string } | null)[];
  }[];
  /** The active monster's moves, when no move is asked for. */
  slots?: Slot[];
  side: { id: SideId; pokemon: Member[] };
}

export interface Member {
  ident: string;
  details: string;
  condition: string;
  active: boolean;
  stats: Record<'atk' | 'def' | 'spa' | 'spd' | 'spe', number>;
  moves: string[];
  ability?: string;
  baseAbility: string;
  item: string;
  teraType?: string;
  terastallized?: string;
  reviving?: boolean;
}
