/** Pages of many elements, all in the window. A key changes the first of them. */

const page = (style, things) => `<!doctype html><style>body { margin: 0; font: 6px sans-serif } ${style}</style>
  <body>${things.join('')}<script>onkeydown = () => (document.body.firstChild.style.opacity ^= 1)</script>`;
const many = (count, thing) => Array.from({ length: count }, (_, at) => thing(at));
const placed = (x, y) => `style="left: ${x}px; top: ${y}px"`;

export const CROWDS = {
  texts: (count) =>
    page(
      'p { position: absolute; margin: 0 }',
      many(count, (at) => `<p ${placed((at % 125) * 10, Math.floor(at / 125) * 9 + (at % 3))}>${at % 97}</p>`),
    ),
  'sprites that overlap': (count) =>
    page(
      'i { position: absolute; width: 24px; height: 24px; background: red }',
      many(count, (at) => `<i ${placed((at * 7919) % 1250, (at * 104729) % 773)}></i>`),
    ),
};
