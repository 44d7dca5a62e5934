export type SideId = 'p1' | 'p2';

/** One line of the simulator's log: `|kind|arg|arg|[tag] value`. */
export interface Line {
  kind: string;
  args: string[];
  tags: Record<string, string>;
}

/** The part of the log that one side may read. After `|split|SIDE` comes that side's line, then everyone else's. */
export function linesFor(side: SideId, log: string[]): Line[] {
  const lines: Line[] = [];
  for (let at = 0; at < log.length; at++) {
    let text = log[at] ?? '';
    if (text.startsWith('|split|')) {
      text = log[at + (text === `|split|${side}` ? 1 : 2)] ?? '';
      at += 2;
    }
    const [, kind, ...parts] = text.split('|');
    if (!kind) continue;
    const tagged = parts.map((part) => /^\[(\w+)\] ?(.*)$/.exec(part));
    const tags = Object.fromEntries(tagged.flatMap((tag) => (tag ? [[tag[1] ?? '', tag[2] ?? '']] : [])));
    lines.push({ kind, args: parts.filter((_, index) => !tagged[index]), tags });
  }
  return lines;
}

export function sideOf(ident = ''): SideId | undefined {
  return /^p[12]/.exec(ident)?.[0] as SideId | undefined;
}

export function nameOf(ident: string): string {
  return ident.slice(ident.indexOf(': ') + 2);
}

/** `move: Stealth Rock` is the effect `Stealth Rock`. */
export function effectName(effect = ''): string {
  return effect.replace(/^(move|ability|item): ?/, '');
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

/** What the simulator tells one side about its own team when it asks for a choice. */
export interface Request {
  wait?: boolean;
  forceSwitch?: boolean[];
  active?: {
    moves: { id: string; pp?: number; maxpp?: number; disabled?: boolean | string }[];
    trapped?: boolean;
    canTerastallize?: string;
    canMegaEvo?: boolean;
    canUltraBurst?: boolean;
    canDynamax?: boolean;
    canZMove?: ({ move: string } | null)[];
  }[];
  side: { pokemon: Member[] };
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
