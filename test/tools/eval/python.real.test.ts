import { expect, test } from 'vitest';
import { byPlayer, openLab, players } from './support.ts';

test('a Python script plays by lines, or through the client', async () => {
  const lab = await openLab({
    'lines.py': 'import json, sys\nfor line in sys.stdin:\n    print(json.dumps(json.loads(line)["legal"][-1]))\n',
    'client.py': `import gamehost
with gamehost.connect("picks") as game:
    seen = game.observe()
    while not seen.over:
        seen = game.act(seen.legal[0])
`,
    'raises.py': 'raise ValueError("no idea")',
  });
  const { output } = await lab.run([
    'picks',
    ...players('lines.py', 'client.py', 'raises.py'),
    '--matches=1',
    '--out=out',
  ]);
  expect(byPlayer(lab.lines()), output).toMatchObject({
    lines: { result: 'won', score: 10, ending: 'finished' },
    client: { result: 'lost', score: 4, decisions: 3, ending: 'finished' },
    raises: { ending: 'crashed', why: 'It ended with code 1. ValueError: no idea' },
  });
});
