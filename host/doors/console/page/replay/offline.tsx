import { render } from 'preact';
import { DATA_ID, type Exported, type Page } from '../../../../operations/replays/protocol.ts';
import '../theme.css';
import '../layout.css';
import '../cards.css';
import { titleOf } from './facts.tsx';
import { Player } from './player.tsx';

/** The player of an exported file. */

const { overview, pages, screenshots } = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? '') as Exported;

async function loadPage(number: number): Promise<Page> {
  const { frames = [], packed = '' } = pages[number] ?? {};
  const bytes = new Blob([Uint8Array.from(atob(packed), (char) => char.charCodeAt(0))]);
  const rest = new Response(bytes.stream().pipeThrough(new DecompressionStream('gzip')));
  return { frames, ...((await rest.json()) as Omit<Page, 'frames'>) };
}

document.title = titleOf(overview);
render(
  <main class="exported">
    <Player overview={overview} loadPage={loadPage} loadScreenshot={async (step) => screenshots[step] ?? null} />
  </main>,
  document.body,
);
