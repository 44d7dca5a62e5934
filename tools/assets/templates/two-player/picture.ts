import { draw, picture, region, type Picture, type Pictured } from 'gamehost/pack';

/** For the console and for screenshots. A click on one of the last three stones takes it and those after it. */
export function drawPile({ view }: Pictured): Picture | undefined {
  const pile = view.table?.pile;
  if (typeof pile !== 'number') return undefined;
  const stones = Array.from({ length: pile }, (_, index) =>
    region(
      { action: 'take', args: { count: pile - index } },
      draw('circle', { cx: 30 + 36 * index, cy: 40, r: 15, fill: '#5b6478' }),
    ),
  );
  const size = { width: 492, height: 80 };
  return picture({ ...size, label: `A pile of ${pile} stones` }, draw('rect', { ...size, fill: '#eee8d8' }), stones);
}
