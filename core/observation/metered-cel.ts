import type * as Cel from '@marcbachmann/cel-js';
import { OverBudget, type Budget } from '../util/budget.ts';
import { isObject, type JsonObject } from '../util/json.ts';

/** The only file that knows the insides of the CEL library, which has no limit on work of its own. */

interface Node {
  op: string;
  args: unknown[];
  check(checker: TypeChecker): unknown;
  evaluate(evaluator: Evaluator, node: Node, context: unknown): unknown;
}

interface TypeChecker {
  check(node: Node, context: { getVariable(name: unknown): { constant?: boolean } | undefined }): { name: string };
  boolType: unknown;
}

interface Evaluator {
  run(node: Node, context: unknown): unknown;
  tryEval(node: Node, context: unknown): unknown;
  debugType(value: unknown): unknown;
  debugTypeDeep(value: unknown): unknown;
}

export interface Program {
  ast: unknown;
  run(facts: JsonObject, budget: Budget): unknown;
}

const BINARY = new Set(['==', '!=', 'in', '+', '<', '<=', '>', '>=', '[]']);
const SEARCHES = new Set(['contains', 'indexOf', 'lastIndexOf', 'split']);
/** Marks a name as a section's, where the library would take it for a type, as with `map` and `list`. */
const SECTION = 'view.';
const ERROR_STEPS = 60;
const TIME_ZONE_STEPS = 2_000;
// The library keeps every type that it meets, and the name of `{x: x}` is twice as long as that of `x`.
const TYPE_NAME_CHARS = 80;
const TYPE_DEPTH = 3;

let environment: Cel.Environment | undefined;
let budget: Budget;
/** The node being evaluated, and where its operands begin among those of all nodes under way. */
let parent: Node | undefined;
let firstOperand = 0;
const operands: unknown[] = [];

export function parseProgram(source: string): Program {
  const program = (environment ??= createEnvironment()).parse(source);
  return {
    ast: program.ast,
    run(facts, given) {
      [budget, parent, firstOperand] = [given, program.ast as unknown as Node, 0];
      const marked = Object.entries(facts).map(([name, value]) => [SECTION + name, value] as const);
      // The library makes an error for each item that lacks a field, and most of an error's cost is its stack.
      const { stackTraceLimit } = Error;
      Error.stackTraceLimit = 0;
      try {
        return program({ ...facts, ...Object.fromEntries(marked) }) as unknown;
      } finally {
        Error.stackTraceLimit = stackTraceLimit;
        operands.length = 0;
      }
    },
  };
}

function createEnvironment(): Cel.Environment {
  // The library registers all its functions as it loads, which a start need not wait for.
  const { Environment } = require('@marcbachmann/cel-js') as typeof Cel;
  const created = new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false });
  const arithmetic: Record<string, (a: number, b: number) => number> = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '%': (a, b) => a % b,
  };
  // JSON numbers are doubles and literals are ints, which CEL does not mix by itself.
  for (const [operator, apply] of Object.entries(arithmetic)) {
    const mixed = (a: number | bigint, b: number | bigint) => apply(Number(a), Number(b));
    created.registerOperator(`double ${operator} int: double`, mixed);
    created.registerOperator(`int ${operator} double: double`, mixed);
  }
  // An environment hands its checker and evaluator to the nodes of a program, and to nothing else.
  const probe = created.parse('true');
  Object.assign(probe.ast, { check: guardTypes, evaluate: meter });
  probe({});
  return created;
}

function guardTypes(checker: TypeChecker): unknown {
  const check = checker.check.bind(checker);
  checker.check = (node, context) => {
    const name: unknown = node.args;
    if (node.op === 'id' && name !== 'cel' && context.getVariable(name)?.constant)
      Object.assign(node, { args: `${SECTION}${String(name)}` });
    const type = check(node, context);
    if (type.name.length > TYPE_NAME_CHARS) throw new Error('its lists and maps are nested too deeply');
    return type;
  };
  return checker.boolType;
}

function meter(evaluator: Evaluator): void {
  evaluator.run = (node, context) => {
    budget.spend(1);
    const outer = parent;
    const outerFirst = firstOperand;
    let value: unknown;
    parent = node;
    firstOperand = operands.length;
    try {
      value = node.evaluate(evaluator, node, context);
    } finally {
      while (operands.length > firstOperand) operands.pop();
      parent = outer;
      firstOperand = outerFirst;
    }
    if (outer) payAhead(outer, value);
    return value;
  };
  // `||`, `&&` and loops go on after an error, which must not hold for the end of the budget.
  evaluator.tryEval = (node, context) => {
    try {
      return evaluator.run(node, context);
    } catch (error) {
      if (error instanceof OverBudget) throw error;
      budget.spend(ERROR_STEPS + String(error).length / 32);
      return error;
    }
  };
  const typeOf = evaluator.debugTypeDeep.bind(evaluator);
  let depth = 0;
  evaluator.debugTypeDeep = (value) => {
    if (typeof value !== 'object' || depth >= TYPE_DEPTH) return evaluator.debugType(value);
    budget.spend(keysOf(value));
    depth++;
    try {
      return typeOf(value);
    } finally {
      depth--;
    }
  };
}

/** Pays for what a node will do with its operands, once it has them all and before it allocates anything. */
function payAhead({ op, args }: Node, operand: unknown): void {
  if (op === 'call' || op === 'rcall') {
    const count = (args.at(-1) as unknown[]).length + (op === 'rcall' ? 1 : 0);
    // The library evaluates a call's operands from the last to the first.
    if (operands.push(operand) - firstOperand === count) payCall(String(args[0]), operands.slice(-count).toReversed());
  } else if (BINARY.has(op)) {
    if (operands.length === firstOperand) operands.push(operand);
    else payBinary(op, operands.at(-1), operand);
  } else if (op === 'map') {
    if (operands.push(operand) % 2 !== firstOperand % 2) budget.spendOn(operand);
  } else if (op !== '.' && op !== 'list' && op !== '?:' && op !== 'accuPush') {
    budget.spend(keysOf(operand));
  }
}

function payBinary(op: string, left: unknown, right: unknown): void {
  if (op === '[]') budget.spendOn(right);
  else if (op === '+') budget.spend(lengthOf(left) + lengthOf(right));
  else if (op === 'in') {
    budget.spendOn(left);
    if (Array.isArray(right)) budget.spendOn(right);
  } else if (typeof left === typeof right && left !== null && right !== null) {
    budget.spendOn(left);
    budget.spendOn(right);
  }
}

function payCall(name: string, values: unknown[]): void {
  const [first, second] = values;
  const chars = (value: unknown) => (typeof value === 'string' ? value.length : 0);
  if (name === 'size' && typeof first !== 'string') return;
  for (const value of values) budget.spendOn(value);
  if (SEARCHES.has(name)) budget.spend((chars(first) * chars(second)) / 256);
  if (name === 'split' || name === 'json') budget.spend(lengthOf(first) * 8);
  if (name === 'join' && Array.isArray(first)) budget.spend((first.length * chars(second)) / 32);
  if (name === 'duration') budget.spend(chars(first) ** 3 / 32);
  if (name.startsWith('get') && second !== undefined) budget.spend(TIME_ZONE_STEPS);
}

function lengthOf(value: unknown): number {
  if (Array.isArray(value)) return value.length / 4;
  return typeof value === 'string' || value instanceof Uint8Array ? value.length / 32 : 0;
}

function keysOf(value: unknown): number {
  return isObject(value) && !(value instanceof Uint8Array) ? Object.keys(value).length : 0;
}
