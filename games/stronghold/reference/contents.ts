import type { Page } from 'gamehost/pack';
import { label } from '../data/records.ts';
import { allPieces, isBossRound, isFighting, present, type Scene } from '../scene.ts';
import { joined } from '../words.ts';

function pagesFor({ match, result, own, data }: Scene): string[] {
  if (result) return ['method-review'];
  if (!match) return ['start', 'rounds'];
  const boss = isBossRound(match) ? ['boss'] : [];
  if (isFighting(match)) return ['battle', ...boss, 'method-review'];
  if (match.phase === 'SP_DRAFT') return ['cards', 'battle'];
  if (!(match.round > 0)) return ['rounds', 'bands', 'bonds', 'traits', 'method-build'];
  const inView = own ? [...allPieces(own), ...present(own.shop.slots)] : [];
  const bonds = [
    ...(own?.bonds ?? []).map(({ bondId }) => bondId),
    ...inView.flatMap(({ id }) => data.chess.get(id)?.bonds ?? []),
  ];
  const particular = [...new Set([...(own?.bandId ? [own.bandId] : []), ...bonds])];
  const general = ['method-round', 'method-place', 'shop', 'pieces', 'board', 'traits', ...boss];
  return [...general, ...particular.map((id) => `${id} (${label(data, id)})`)];
}

export function contentsPage(scene: Scene): Page {
  const moment = scene.result ? 'the end of a match' : (scene.match?.phase ?? 'the lobby');
  return { id: 'now', title: 'The pages for the present phase', text: `For ${moment}: ${joined(pagesFor(scene))}.` };
}
