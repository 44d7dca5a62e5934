// A game with no hook. `?bugs=a,b` switches planted faults on.
const bugs = new URLSearchParams(location.search).get('bugs')?.split(',') ?? [];
const has = (bug) => bugs.includes(bug);
const element = (id) => document.getElementById(id);
const RUNES = ['moon', 'sun', 'sun', 'star'];
const game = { place: 'gate', gold: 10, potions: 0, runes: 0, x: 0, sword: false, music: true };

const go = (place) => () => (game.place = place);
const BUTTONS = {
  gate: { shop: go('shop'), yard: go('yard'), vault: go('vault'), options: go('options') },
  shop: { potion: buyPotion, sword: buySword, drink, leave: go('gate') },
  yard: { leave: go('gate') },
  vault: { sun: () => touch('sun'), moon: () => touch('moon'), star: () => touch('star'), leave: go('gate') },
  options: { music: () => (game.music = !game.music), save, credits: go('credits'), leave: go('gate') },
  credits: { back: () => has('credits') || (game.place = 'options') },
  won: {},
};

function buyPotion() {
  if (game.gold < (has('debt') ? 1 : 3)) return;
  game.gold -= 3;
  game.potions++;
}

function buySword() {
  if (game.sword || game.gold < 5) return;
  game.gold -= 5;
  game.sword = true;
}

function drink() {
  if (game.potions === 0) return;
  game.potions--;
  if (has('drink') && game.potions === 1) game.belt.slots.pop();
}

function touch(rune) {
  game.runes = rune === RUNES[game.runes] ? game.runes + 1 : 0;
  if (game.runes < RUNES.length) return;
  game.place = 'won';
  if (has('vault')) throw new RangeError('the vault has no treasure');
}

async function save() {
  await Promise.resolve();
  if (has('save') && !game.music) JSON.parse('{music: off}');
}

function walk(by) {
  game.x = Math.min(10, Math.max(0, game.x + by));
  if (has('edge') && game.x === 10) setTimeout(() => game.tiles[game.x].enter(), 20);
}

function swing() {
  for (let reach = 2; reach > 0;) if (!has('swing')) reach--;
}

function render() {
  const { place, gold, potions, runes, x, sword, music } = game;
  const status = {
    shop: `Potions ${potions}${sword ? ', a sword' : ''}`,
    vault: `Runes lit ${runes}`,
    options: `Music ${music ? 'on' : 'off'}`,
    credits: 'Made for tests',
    won: 'You win!',
  };
  element('gold').textContent = `Gold ${gold}`;
  element('status').textContent = status[place] ?? `The ${place}${sword ? ', armed' : ''}`;
  const buttons = Object.entries(BUTTONS[place]).map(([id, effect]) =>
    Object.assign(document.createElement('button'), { id, textContent: id, onclick: () => play(effect) }),
  );
  element('screen').replaceChildren(...buttons);
  element('field').hidden = place !== 'yard';
  const pen = element('field').getContext('2d');
  pen.clearRect(0, 0, 440, 80);
  pen.fillText('@', 10 + x * 40, 40);
}

function play(effect) {
  try {
    effect();
  } finally {
    render();
  }
}

addEventListener('keydown', ({ code }) => {
  if (game.place !== 'yard') return;
  if (code === 'ArrowRight') play(() => walk(1));
  if (code === 'ArrowLeft') play(() => walk(-1));
  if (code === 'Space' && game.sword) play(swing);
});
render();
