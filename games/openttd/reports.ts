import type { Check, Review } from 'gamehost/pack';
import { ask, hello } from './admin.ts';
import { findProgram, HOW_TO_INSTALL, isLaunchable, latestSave } from './server.ts';
import { readableWorld } from './shape.ts';
import type { Ctx, Quarter } from './types.ts';
import { dateText } from './view.ts';

export async function review(ctx: Ctx): Promise<Review> {
  if (!ctx.connected || ctx.live.held)
    return { figures: {}, notes: ['The figures need a game that answers: observe first.'] };
  const [world, all] = await Promise.all([ask(ctx, 'state').then(readableWorld), ask<Quarter[]>(ctx, 'quarters')]);
  const { company } = world;
  if (!company) return { figures: { date: dateText(world) }, notes: ['The company does not exist.'] };
  // The game keeps six years of quarters, and gives zeros for those before the company was founded.
  const quarters = all.slice(
    Math.max(
      0,
      all.findIndex(({ value }) => value > 0),
    ),
  );
  const series = (name: keyof Quarter) => ({
    name: `${name} by quarter (0 is now)`,
    points: quarters.map((quarter, index) => ({ x: index + 1 - quarters.length, y: quarter[name] })),
  });
  const { money, loan, quarter, stations, vehicles } = company;
  return {
    figures: {
      date: dateText(world),
      money,
      loan,
      value: quarter.value,
      stations: stations.length,
      vehicles: vehicles.length,
      'vehicles that lost money last year': vehicles.filter(({ profit }) => profit[1] < 0).length,
    },
    series: (['income', 'expenses', 'delivered'] as const).map(series),
  };
}

async function launchChecks(ctx: Ctx): Promise<Check[]> {
  const { path: program, absence } = await findProgram(ctx);
  const save = await latestSave(ctx);
  return [
    program !== undefined
      ? { name: 'program', status: 'ok', detail: program }
      : { name: 'program', status: 'problem', detail: absence, fix: HOW_TO_INSTALL },
    { name: 'world', status: 'ok', detail: save ? `A launch continues ${save}.` : 'A launch begins a new map.' },
  ];
}

function ownServerChecks({ settings: { host, password } }: Ctx): Check[] {
  const name = 'password';
  if (!password)
    return [
      {
        name,
        status: 'problem',
        detail: `There is none for ${host}.`,
        fix: "Set password to the server's admin_password.",
      },
    ];
  if (isLaunchable({ host })) return [];
  const detail = `The admin port is not encrypted, so the password travels to ${host} in the clear.`;
  return [{ name, status: 'note', detail, fix: 'Reach the server through a tunnel.' }];
}

async function scriptChecks(ctx: Ctx): Promise<Check[]> {
  const answer = await hello(ctx);
  if (!answer) {
    // The doctor runs a copy of the pack, so packDir is gone by the time this is read.
    const fix = `End any pause. If that does not help, copy the folders in games/openttd/script of gamehost's own folder beside the server's openttd.cfg. In that file, make "Gamehost =" the only line under [game_scripts], then begin a new game.`;
    return [{ name: 'script', status: 'problem', detail: 'The Gamehost script does not answer.', fix }];
  }
  const { company } = ctx.settings;
  const fix = isLaunchable(ctx.settings)
    ? 'Give the setting world a new name, and launch again.'
    : "Run start_ai GamehostClerk in the server's console, or correct the setting company.";
  return [
    { name: 'script', status: 'ok', detail: 'The Gamehost script answers.' },
    answer.hasCompany
      ? { name: 'company', status: 'ok', detail: `Company ${company} exists.` }
      : { name: 'company', status: 'problem', detail: `Company ${company} does not exist.`, fix },
  ];
}

export async function doctor(ctx: Ctx): Promise<Check[]> {
  const setup = isLaunchable(ctx.settings) ? await launchChecks(ctx) : ownServerChecks(ctx);
  return ctx.connected ? [...setup, ...(await scriptChecks(ctx))] : setup;
}
