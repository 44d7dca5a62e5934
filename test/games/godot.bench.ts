import { join } from 'node:path';
import { writeFiles } from '../../tools/dev/bench/lab.ts';
import { typical } from '../../tools/dev/bench/measure.ts';
import { CROWD_PROJECT } from './godot/crowds.ts';
import { GODOT, VAULT } from './godot/installed.ts';
import { huntingSpeed, PLANTED } from './hunting-speed.ts';

const FRAMES = 30;
const settingsFor = (project) => [`project=${project}`, `program=${GODOT}`, 'display=headless'];

async function opened(lab, project) {
  const agent = await lab.home().mcp('godot', ...settingsFor(project).flatMap((setting) => ['--set', setting]));
  await agent.text('observe');
  return async (action, args) => {
    const reply = await agent.text('act', { action, args });
    if (!reply.startsWith('done')) throw new Error(reply);
  };
}

async function crowds(lab) {
  const project = writeFiles(lab.folder(), CROWD_PROJECT);
  const act = await opened(lab, project);
  const frameAmong = async (crowd) => {
    writeFiles(project, { 'crowd.txt': crowd });
    await act('restart');
    return typical(5, () => act('advance', { frames: 1 }));
  };
  const rows = [];
  for (const kind of ['sprites', 'covered buttons']) {
    const [value, baseline] = [await frameAmong(`10000 ${kind}`), await frameAmong(`1000 ${kind}`)];
    const measure = `A \`godot\` frame and view of 10,000 ${kind}, against 1,000`;
    rows.push({ measure, value, baseline, unit: 'ms', target: 10 });
  }
  return rows;
}

async function steps(lab) {
  const act = await opened(lab, VAULT);
  await act('click', { target: 'Start' });
  // The release takes the last frame.
  const press = await typical(200, () => act('press', { action: 'walk_right', frames: FRAMES - 1 }));
  return [
    {
      measure: `A \`godot\` press of ${FRAMES} frames through \`act\`, headless, against real time`,
      value: press,
      baseline: (FRAMES * 1000) / 60,
      unit: 'ms',
      target: 1 / 50,
    },
    {
      measure: 'One `godot` restart after another',
      value: await typical(20, () => act('restart', { seed: 1 })),
      unit: 'ms',
    },
  ];
}

export async function bench(lab) {
  return [
    ...(await steps(lab)),
    ...(await crowds(lab)),
    await huntingSpeed(lab, 'godot', settingsFor(join(PLANTED, 'godot'))),
  ];
}
