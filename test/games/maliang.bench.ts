import { sharedFile } from '../support/shared.ts';
import { maliangTokens } from './maliang-recordings.ts';

export async function bench() {
  const { ours, wire } = await maliangTokens(sharedFile('games', 'maliang', 'captures'));
  return [
    {
      measure: 'Tokens in replies over the `maliang` recordings, against the state and actions on the wire',
      value: ours,
      baseline: wire,
      unit: '',
      target: 1 / 20,
    },
  ];
}
