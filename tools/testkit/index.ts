/** `gamehost/test`: for a pack's own tests, under any test runner. */

export { applyReply, type TextView } from './apply-delta.ts';
export { testPack } from './conformance.ts';
export { openPack, type PackUnderTest } from './open-pack.ts';
export type { CheckName, GameOptions, StandIn, TestOptions } from './options.ts';
export type { CheckResult, TestReport } from './report.ts';
