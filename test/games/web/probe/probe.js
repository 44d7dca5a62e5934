// A page that does one of each thing that the browser driver has to handle.

const state = { paints: 0, ticks: 0, heldFrames: 0, luck: Math.random(), reached: {}, score: 0 };
state.visits = localStorage.visits = Number(localStorage.visits ?? 0) + 1;
const down = new Set();
const at = (id) => document.getElementById(id);
const pen = document.querySelector('canvas').getContext('2d');

function paint() {
  state.paints++;
  if (down.has('j')) state.heldFrames++;
  pen.clearRect(0, 0, 200, 60);
  pen.fillText(`Ticks: ${state.ticks}`, state.ticks, 20);
  requestAnimationFrame(paint);
}
requestAnimationFrame(paint);
setInterval(() => state.ticks++, 100);
addEventListener('keydown', ({ key }) => key === 'j' && down.add(key));
addEventListener('keyup', ({ key }) => down.delete(key));

for (let row = 0; row < 3; row++) {
  const line = document.querySelector('table').insertRow();
  for (let column = 0; column < 3; column++) {
    const cell = line.insertCell();
    cell.className = row === column ? 'mine' : 'safe';
    cell.onmousedown = () => (state.from = [row, column]);
    cell.onmouseup = () => (state.to = [row, column]);
    cell.oncontextmenu = () => (cell.style.background = '#ff0000');
  }
}

document.querySelector('table').onclick = ({ target }) => target.matches('td') && (target.textContent = 'X');

function explode() {
  throw new TypeError('no such tile');
}
function spin() {
  for (;;);
}
at('boom').onclick = () => setTimeout(explode, 10);
at('reject').onclick = () => fetch('absent.json').then((reply) => reply.json());
at('spin').onclick = spin;
at('ask').onclick = () => (state.agreed = confirm('Sure?'));
at('reload').onclick = () => location.reload();

const reach = (url) => {
  const note = (how) => (state.reached[url] = how);
  if (url.startsWith('ws'))
    Object.assign(new WebSocket(url), { onopen: () => note('open'), onerror: () => note('failed') });
  else
    fetch(url).then(
      (reply) => note(reply.status),
      () => note('failed'),
    );
};

window.gamehost = {
  state: () => ({ ...state, now: performance.now(), name: at('name').value, level: at('level').value }),
  actions: {
    reach: { input: { type: 'object', properties: { url: { type: 'string' } } }, run: ({ url }) => reach(url) },
    leave: {
      input: { type: 'object', properties: { url: { type: 'string' } } },
      run: ({ url }) => location.assign(url),
    },
    win: {
      description: 'Wins.',
      input: { type: 'object', properties: { by: { type: 'integer' } } },
      legal: () => [{ by: 7 }],
      run({ by }) {
        Object.assign(state, { result: 'won', score: by });
        return 'Well played';
      },
    },
  },
};
