import { expect, test } from 'vitest';
import { lastWords } from '../../host/matches/ending.ts';

test.each([
  [{ type: 'prompt', prompt: '> ' }, 'A hall\n> 2 > 1\n> > You lose.\n', ['A hall\n', '2 > 1\n', '']],
  [
    { type: 'prompt', prompt: ['> ', '(y/n) '], midLine: true },
    'Sure (y/n) A hall\n> You lose.',
    ['Sure ', 'A hall\n'],
  ],
  [{ type: 'prompt', prompt: '? ', midLine: true, keepPrompt: true }, 'Name? Age? You lose.', ['Name? ', 'Age? ']],
  [{ type: 'delimiter', delimiter: '\0' }, '{"a": 1}\0{"a": 2}\0You lose.\n', [{ a: 1 }, { a: 2 }]],
])('the last words of a program framed by %j leave out the replies that were read', (framing, output, replies) => {
  expect(lastWords(output, replies, framing as never)).toBe('You lose.');
});
