import { conditionOf, detailsOf, effectName, nameOf, sideOf, type Line, type SideId } from './protocol.ts';

/** Lines that tell a player nothing, or nothing that the view or another line does not. */
const SILENT = new Set(
  't: gametype player gen tier rule teamsize start turn upkeep debug win tie -anim -center -hint -mustrecharge'.split(
    ' ',
  ),
);
const PLAIN: Record<string, string> = {
  '-supereffective': 'super effective',
  '-resisted': 'resisted',
  '-crit': 'crit',
  '-miss': 'missed',
  '-fail': 'failed',
  '-notarget': 'no target',
  '-ohko': 'one-hit KO',
  '-prepare': 'charging',
  '-clearallboost': 'all boosts cleared',
  '-swapsideconditions': 'side conditions swapped',
};
/** What follows `you` or `foe`. */
const OF_ACTOR: Record<string, string> = {
  '-immune': 'immune',
  '-clearboost': 'boosts cleared',
  '-clearnegativeboost': 'drops cleared',
  '-clearpositiveboost': 'raises cleared',
  '-invertboost': 'boosts inverted',
  '-copyboost': 'copied boosts',
  '-swapboost': 'swapped boosts',
  '-cureteam': 'team cured',
  '-endability': 'ability suppressed',
  '-mega': 'mega evolved',
  '-primal': 'primal',
  '-burst': 'ultra burst',
  '-zbroken': 'protection broken',
};
const STATUSES: Record<string, string> = { recharge: 'recharging', partiallytrapped: 'bound', nopp: 'no pp' };
const OPENS_SENTENCE = new Set(['move', 'switch', 'drag', 'cant', '-terastallize', '-zpower']);
const OF_HEALTH = new Set(['-damage', '-heal', '-sethp']);

/** One move or switch, with all that came of it. */
type Sentence = Line[];

function whoFor(side: SideId, ident = ''): string {
  return sideOf(ident) === side ? 'you' : 'foe';
}

function isConfusedTurn({ kind, args }: Line): boolean {
  return kind === '-activate' && args[1] === 'confusion';
}

function phrase({ kind, args, tags }: Line, side: SideId): string | undefined {
  const [subject = '', what = '', more = ''] = args;
  const owner = whoFor(side, subject) === 'you' ? 'your' : 'foe';
  // A monster on the bench is named without a position.
  const actor = /^p\d: /.test(subject) ? `${owner} ${nameOf(subject)}` : whoFor(side, subject);
  const effect = effectName(what);
  if (isConfusedTurn({ kind, args, tags })) return `${actor}: confused`;
  switch (kind) {
    case 'move':
      return `${actor}: ${what}`;
    case 'switch':
    case 'drag':
      return `${actor}: ${detailsOf(what).species} ${kind === 'drag' ? 'dragged ' : ''}in`;
    case 'replace':
      return `${actor} was really ${detailsOf(what).species}`;
    case 'cant':
      return `${actor}: cannot move (${STATUSES[effect] ?? effect})`;
    case 'faint':
      return `${owner} ${nameOf(subject)} fainted`;
    case '-damage':
    case '-heal':
    case '-sethp':
      if (what.endsWith('fnt')) return tags.from ? `${actor} 0%` : undefined;
      return `${actor} ${conditionOf(what).percent}%`;
    case '-boost':
    case '-unboost':
      return `${actor} ${what} ${more === '0' ? 'at its limit' : `${kind === '-boost' ? '+' : '-'}${more}`}`;
    case '-setboost':
      return `${actor} ${what} at +${Math.min(6, Number(more))}`;
    case '-hitcount':
      return what === '1' ? '1 hit' : `${what} hits`;
    case '-block':
      return `blocked by ${effect}`;
    case '-status':
    case '-start':
    case '-activate':
    case '-singleturn':
    case '-singlemove':
    case '-ability': {
      const details = kind === '-ability' ? [] : [sideOf(more) ? '' : more, tags.item, tags.move, tags.ability];
      // A count or a stat comes as part of some names, such as perish3.
      const name = effect.replace(/^(perish|stockpile|fallen|protosynthesis|quarkdrive)\B/, '$1 ');
      return [sideOf(subject) && actor, name, ...details].filter(Boolean).join(' ');
    }
    case '-curestatus':
    case '-end':
      return `${actor} ${effect} ended`;
    case '-item':
      return `${sideOf(subject) ? actor : whoFor(side, tags.of) === 'you' ? 'foe' : 'you'} holding ${what}`;
    case '-enditem':
      return `${actor} ${what} gone`;
    case '-sidestart':
    case '-sideend':
      return `${effect} ${kind === '-sidestart' ? 'on' : 'off'} ${owner === 'your' ? 'your' : "foe's"} side`;
    case '-weather':
      return tags.upkeep ? undefined : subject === 'none' ? 'weather ended' : subject;
    case '-fieldstart':
    case '-fieldactivate':
    case '-fieldend':
    case '-message':
      return `${effectName(subject)}${kind === '-fieldend' ? ' ended' : ''}`;
    case '-terastallize':
      return `${actor}: tera ${what}`;
    case '-zpower':
      return `${actor}: Z-power`;
    case '-transform':
      return `${actor} became ${nameOf(what)}`;
    case 'detailschange':
    case '-formechange':
      return `${actor} became ${detailsOf(what).species}`;
    default: {
      const rest = args.map((arg) => (sideOf(arg) ? whoFor(side, arg) : effectName(arg)));
      if (OF_ACTOR[kind]) return `${actor} ${OF_ACTOR[kind]}`;
      return PLAIN[kind] ?? [kind.replace(/^-/, ''), ...rest].filter(Boolean).join(' ');
    }
  }
}

/** Whether a line only says again what its move has said, or what a later hit of it overtakes. */
function isRedundant({ kind, args, tags }: Line, at: number, sentence: Sentence): boolean {
  const [first] = sentence;
  if (kind === '-singleturn' || kind === '-singlemove') return first?.kind === 'move' && first.args[0] === args[0];
  const isSame = (later: Line) =>
    later.kind === kind &&
    later.args[0] === args[0] &&
    later.tags.from === tags.from &&
    (OF_HEALTH.has(kind) || later.args[1] === args[1]);
  // Stages add up, so each change of one is news.
  return !kind.endsWith('boost') && sentence.slice(at + 1).some(isSame);
}

function opens(line: Line, next: Line | undefined): boolean {
  const { kind } = line;
  return OPENS_SENTENCE.has(kind) || isConfusedTurn(line) || (kind === 'detailschange' && next?.kind === '-mega');
}

/** One side's log as short sentences, one for each move or switch with all that came of it. */
export function narrate(lines: Line[], side: SideId): string[] {
  const told = lines.filter(({ kind, tags }) => !SILENT.has(kind) && !tags.silent);
  const sentences: Sentence[] = [];
  for (const [at, line] of told.entries()) {
    if (opens(line, told[at + 1]) || sentences.length === 0) sentences.push([]);
    sentences.at(-1)?.push(line);
  }
  const wordsOf = (line: Line) => {
    const words = phrase(line, side);
    const { from } = line.tags;
    return words === undefined ? [] : from && from !== 'lockedmove' ? `${words} (${effectName(from)})` : words;
  };
  return sentences
    .map((sentence) =>
      sentence
        .filter((line, at) => !isRedundant(line, at, sentence))
        .flatMap(wordsOf)
        .join(', '),
    )
    .filter(Boolean);
}
