import { isOperation } from '../../core/protocol/operations.ts';
import { playCommand } from './play/command.ts';
import { printFailure } from './play/output.ts';

/** The `gamehost` command. Everything but playing lives in a second bundle, which is loaded only when asked for. */

// `npm run host` moves to the package's root, but paths were typed where the user stands.
if (process.env.npm_lifecycle_event === 'host' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

const words = process.argv.slice(2);
if (words[0] === '--json' && words.length > 1) words.splice(0, 2, words[1] ?? '', '--json');
const [command = '', ...rest] = words;

const running =
  command === 'mcp' || isOperation(command)
    ? playCommand(command, rest)
    : import('./commands/program.ts').then(({ run }) => run(words));
running.catch((error: unknown) => printFailure(error, words.includes('--json')));
