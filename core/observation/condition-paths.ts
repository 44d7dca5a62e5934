import { isObject } from '../util/json.ts';

interface Node {
  op: string;
  args: unknown;
}

/** A field by name, an item by number, any item or value (`[i]`), or what a loop runs over: items, or a map's keys. */
export type PathStep = string | number | typeof ANY | typeof EACH;
export type Path = PathStep[];

export const ANY = Symbol('any');
export const EACH = Symbol('each');

/** Where the value of an expression lies in the facts, inside as many lists as `map` and `filter` put around it. */
interface Origin {
  path: Path;
  lists: number;
}

/** The variables of loops and of `cel.bind`. One whose value is computed has no origins. */
type Scope = ReadonlyMap<string, Origin[]>;

const LOOPS = new Set(['exists', 'exists_one', 'all', 'map', 'filter']);
const ORIGINS_FOLLOWED = 8;
const STEPS_FOLLOWED = 40;

export function pathText(path: Path): string {
  const stepText = (step: PathStep, index: number) =>
    typeof step === 'string' ? `${index ? '.' : ''}${step}` : `[${typeof step === 'number' ? step : ''}]`;
  return path.map(stepText).join('');
}

/** The same for all items of a list, since a guard on one speaks for a field that items may lack. */
export function guardKey(path: Path): string {
  return JSON.stringify(path.map((step) => (typeof step === 'string' ? step : 0)));
}

/** The paths that a condition reads. CEL lets `false && typo` be false, so they are checked apart from evaluation. */
export class ConditionPaths {
  readonly #read = new Map<string, Path>();
  /** What `has` or `in` asks about, by `guardKey`. */
  readonly guarded = new Set<string>();

  constructor(ast: unknown) {
    this.#visit(ast, new Map());
  }

  get read(): Path[] {
    return [...this.#read.values()];
  }

  #visit(node: unknown, scope: Scope): void {
    if (Array.isArray(node)) for (const part of node) this.#visit(part, scope);
    else this.#note(this.#originsOf(node, scope));
  }

  #note(origins: Origin[]): Origin[] {
    for (const { path } of origins) this.#read.set(`${guardKey(path)}${pathText(path)}`, path);
    return origins;
  }

  #guard(origins: Origin[]): void {
    for (const { path } of origins) this.guarded.add(guardKey(path));
  }

  /** Notes all that the node reads, other than its own value. */
  #originsOf(node: unknown, scope: Scope): Origin[] {
    if (!isNode(node)) return [];
    const follow = (part: unknown) => this.#originsOf(part, scope);
    const either = (parts: unknown[]) => parts.flatMap((part) => this.#note(follow(part))).slice(0, ORIGINS_FOLLOWED);
    const args = Array.isArray(node.args) ? (node.args as unknown[]) : [];
    switch (node.op) {
      case 'id':
        return scope.get(String(node.args)) ?? [{ path: [String(node.args)], lists: 0 }];
      case '.':
        return into(follow(args[0]), String(args[1]));
      case '[]':
        this.#visit(args[1], scope);
        return into(follow(args[0]), literalStep(args[1]) ?? ANY);
      case '+':
        return either(args);
      case '?:':
        this.#visit(args[0], scope);
        return either(args.slice(1));
      case 'list':
        return listed(either(args));
      case 'in': {
        const key = literalStep(args[0]);
        this.#visit(args[0], scope);
        const holders = this.#note(follow(args[1]));
        if (typeof key === 'string') this.#guard(into(holders, key));
        return [];
      }
      case 'call':
        if (args[0] !== 'has') break;
        this.#guard(this.#note(follow((args[1] as unknown[])[0])));
        return [];
      case 'rcall':
        return this.#method(args as [string, Node, Node[]], scope);
    }
    this.#visit(node.args, scope);
    return [];
  }

  #method([name, receiver, parameters]: [string, Node, Node[]], scope: Scope): Origin[] {
    if (name === 'matches') throw new Error('matches() is not offered; use contains, startsWith or endsWith');
    const [variable, ...rest] = parameters;
    const scopeWith = (origins: Origin[]) => new Map(scope).set(String(variable?.args), origins);
    if (name === 'bind' && receiver.args === 'cel')
      return this.#originsOf(rest[1], scopeWith(this.#note(this.#originsOf(rest[0], scope))));
    const items = into(this.#note(this.#originsOf(receiver, scope)), EACH);
    if (!LOOPS.has(name)) {
      this.#visit(parameters, scope);
      return [];
    }
    const last = rest.map((part) => this.#note(this.#originsOf(part, scopeWith(items)))).at(-1) ?? [];
    return listed(name === 'filter' ? items : name === 'map' ? last : []);
  }
}

function into(origins: Origin[], step: PathStep): Origin[] {
  return origins.flatMap(({ path, lists }) => {
    if (lists > 0) return typeof step === 'string' ? [] : [{ path, lists: lists - 1 }];
    if (path.length >= STEPS_FOLLOWED) return [];
    const isSection = path.length === 1 && path[0] === 'view' && typeof step === 'string';
    return [{ path: isSection ? [step] : [...path, step], lists }];
  });
}

function listed(origins: Origin[]): Origin[] {
  return origins.map(({ path, lists }) => ({ path, lists: lists + 1 }));
}

function isNode(value: unknown): value is Node {
  return isObject(value) && typeof value.op === 'string';
}

function literalStep(value: unknown): string | number | undefined {
  if (!isNode(value) || value.op !== 'value') return undefined;
  return typeof value.args === 'string' ? value.args : typeof value.args === 'bigint' ? Number(value.args) : undefined;
}
