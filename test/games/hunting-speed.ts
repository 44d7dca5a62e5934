import { join } from 'node:path';

export const PLANTED = join(import.meta.dirname, 'planted');
const SECONDS = 6;

/** A benchmark's row for a hunt in a sound game, with its restarts. */
export async function huntingSpeed(lab, game, settings) {
  const words = ['--seconds', String(SECONDS), '--out', lab.folder(), ...settings.flatMap((each) => ['--set', each])];
  const { coverage } = JSON.parse(await lab.home().run('hunt', game, ...words, '--json'));
  const value = coverage.actions / (coverage.ms / 1000);
  return { measure: `\`hunt\` in a small \`${game}\` game, with its restarts`, value, unit: 'actions a second' };
}
