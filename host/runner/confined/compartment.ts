import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { Setup } from '../protocol.ts';
import { endow } from './globals.ts';
import { CONFINED_SOURCE, DECLARE_NODE, NODE_GLOBALS, WITHHELD } from './node-names.ts';

/** Reading a global of a compartment is slow, so the commonest are copied. */
const COMMON = 'Array, Boolean, Date, JSON, Map, Math, Number, Object, Set, String, Symbol';

function refuse(what: string): never {
  throw new Error(`${what} is not given to a confined pack. ${DECLARE_NODE}`);
}

/**
 * SES rejects a source that holds one of these anywhere. In compiled code they are left only in texts, patterns,
 * comments and names of methods, where an escape means the same.
 */
function withoutSuspectText(code: string): string {
  return code
    .replaceAll(/<!-[-]/g, '<!-\\x2d')
    .replaceAll(/--[>]/g, '--\\x3e')
    .replaceAll(/\bimport(?=\s*(?:\(|\/[/*]))/g, 'impor\\u0074');
}

/** The inner layer of confinement: runs a compiled pack where it has only what is handed to it. Gives its exports. */
export function evaluateConfined({ code, mainFile, externals }: Setup): unknown {
  const compartment = new Compartment();
  const own = compartment.globalThis;
  endow(own, 'stdout');
  const withheld = {};
  for (const name of NODE_GLOBALS) Object.defineProperty(withheld, name, { get: () => refuse(name) });
  Object.assign(own, { Date, Math, global: own, [WITHHELD]: withheld });

  const load = createRequire(mainFile);
  const require = (name: unknown): unknown =>
    typeof name === 'string' && externals.includes(name) ? load(name) : refuse(`The module "${String(name)}"`);
  const head = `(function (${COMMON}) { return function (module, exports, require, __filename, __dirname) {`;
  const source = `${head}${withoutSuspectText(code)}\n}})(${COMMON})\n//# sourceURL=${CONFINED_SOURCE}`;
  const run = compartment.evaluate(source, { __rejectSomeDirectEvalExpressions__: false }) as (
    ...given: unknown[]
  ) => void;
  const module = { exports: {} };
  run.call(module.exports, module, module.exports, require, mainFile, dirname(mainFile));
  return module.exports;
}
