import type { Command } from 'commander';
import { homeFolder } from '../../../core/protocol/home.ts';
import { define, optionsOf, withSettings, type Flags, type Result } from './command.ts';

interface DoctorFlags extends Flags {
  bundle?: string | true;
}

export function addDoctor(program: Command): void {
  const command = withSettings(program.command('doctor [game]'))
    .description('Find what stands in the way of play, and change nothing')
    .option('--bundle [file]', 'Also write a redacted report for a bug');
  define(command, (game: string | undefined, flags: DoctorFlags) => {
    // In `doctor --bundle GAME` the word is no file's name.
    const namesGame = game === undefined && typeof flags.bundle === 'string' && /^\w+(:\d+)?$/.test(flags.bundle);
    return namesGame ? doctor(String(flags.bundle), { ...flags, bundle: true }) : doctor(game, flags);
  });
}

async function doctor(game: string | undefined, flags: DoctorFlags): Promise<Result> {
  const [{ diagnose }, { problemsIn, reportText }, { writeBundle }, { Redactor }] = await Promise.all([
    import('../../doctor/diagnose.ts'),
    import('../../doctor/report.ts'),
    import('../../doctor/bundle.ts'),
    import('../../../host/storage/redactor.ts'),
  ]);
  const options = optionsOf(flags);
  const consultation = { home: homeFolder(options.env), game, options, redactor: new Redactor() };
  const found = await diagnose(consultation);
  const bundle = flags.bundle && writeBundle(consultation, found, flags.bundle === true ? undefined : flags.bundle);
  const problems = problemsIn(found.checks);
  const written = bundle ? `\nThe report is in ${bundle}. Read it before you share it.` : '';
  return {
    body: { ok: problems === 0, game, problems, checks: found.checks, bundle },
    text: reportText(found.checks, game) + written,
  };
}
