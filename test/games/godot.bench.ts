import { typical } from '../../tools/dev/bench/measure.ts';
import { GODOT, VAULT } from './godot/installed.ts';

const FRAMES = 30;

export async function bench(lab) {
  const settings = [`project=${VAULT}`, `program=${GODOT}`, 'display=headless'];
  const agent = await lab.home().mcp('godot', ...settings.flatMap((setting) => ['--set', setting]));
  const act = async (action, args) => {
    const reply = await agent.text('act', { action, args });
    if (!reply.startsWith('done')) throw new Error(reply);
  };
  await agent.text('observe');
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
