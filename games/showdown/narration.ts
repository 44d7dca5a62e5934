import { conditionOf, detailsOf, effectName, nameOf, sideOf, type Line } from './protocol.ts';

/** Lines that tell a player nothing, or nothing that the view does not. */
const SILENT = new Set([
  't:',
  'gametype',
  'player',
  'gen',
  'tier',
  'rule',
  'teamsize',
  'start',
  'turn',
  'upkeep',
  'debug',
  'win',
  'tie',
  '-anim',
  '-center',
  '-hint',
]);
const PLAIN: Record<string, string> = {
  '-supereffective': 'super effective',
  '-resisted': 'resisted',
  '-crit': 'crit',
  '-miss': 'missed',
  '-notarget': 'no target',
  '-ohko': 'one-hit KO',
  '-clearallboost': 'all boosts cleared',
  '-swapsideconditions': 'side conditions swapped',
};
const OPENS_SENTENCE = new Set(['move', 'switch', 'drag', 'cant', '-terastallize', '-mega']);

function who(ident = ''): string {
  return sideOf(ident) === 'p1' ? 'you' : 'foe';
}

function phrase({ kind, args, tags }: Line): string | undefined {
  const [subject = '', what = '', more = ''] = args;
  const [actor, effect] = [who(subject), effectName(what)];
  switch (kind) {
    case 'move':
      return `${actor}: ${what}`;
    case 'switch':
    case 'drag':
      return `${actor}: ${detailsOf(what).species} ${kind === 'drag' ? 'dragged ' : ''}in`;
    case 'replace':
      return `${actor} was really ${detailsOf(what).species}`;
    case 'cant':
      return `${actor}: cannot move (${effect})`;
    case 'faint':
      return `${actor === 'you' ? 'your' : 'foe'} ${nameOf(subject)} fainted`;
    case '-damage':
    case '-heal':
    case '-sethp':
      if (what.endsWith('fnt')) return tags.from ? `${actor} 0%` : undefined;
      return `${actor} ${conditionOf(what).percent}%`;
    case '-boost':
    case '-unboost':
      return `${actor} ${what} ${kind === '-boost' ? '+' : '-'}${more}`;
    case '-status':
    case '-start':
    case '-activate':
    case '-singleturn':
    case '-ability':
      return [sideOf(subject) && actor, effect, kind === '-ability' ? '' : more].filter(Boolean).join(' ');
    case '-curestatus':
    case '-end':
      return `${actor} ${effect} ended`;
    case '-enditem':
      return `${actor} ${what} gone`;
    case '-sidestart':
    case '-sideend':
      return `${effect} ${kind === '-sidestart' ? 'on' : 'off'} ${actor === 'you' ? 'your' : "foe's"} side`;
    case '-weather':
      return 'upkeep' in tags ? undefined : subject === 'none' ? 'weather ended' : subject;
    case '-fieldstart':
    case '-fieldend':
      return `${effectName(subject)}${kind === '-fieldend' ? ' ended' : ''}`;
    case '-terastallize':
      return `${actor}: tera ${what}`;
    case '-fail':
      return 'failed';
    case 'detailschange':
    case '-formechange':
      return `${actor} became ${detailsOf(what).species}`;
    default:
      return (
        PLAIN[kind] ??
        [kind.replace(/^-/, ''), ...args.map((arg) => (sideOf(arg) ? who(arg) : effectName(arg)))]
          .filter(Boolean)
          .join(' ')
      );
  }
}

/** The log as short sentences, one for each move or switch with all that came of it. */
export function narrate(lines: Line[]): string[] {
  const sentences: string[][] = [];
  for (const line of lines) {
    const words = SILENT.has(line.kind) || 'silent' in line.tags ? undefined : phrase(line);
    if (words === undefined) continue;
    const cause = line.tags.from && line.tags.from !== 'lockedmove' ? ` (${effectName(line.tags.from)})` : '';
    if (OPENS_SENTENCE.has(line.kind) || sentences.length === 0) sentences.push([]);
    sentences.at(-1)?.push(words + cause);
  }
  return sentences.map((phrases) => phrases.join(', '));
}
