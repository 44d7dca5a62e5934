import { UNKNOWN } from 'gamehost/pack';

/** Joins the parts that are there. */
export function joined(parts: (string | false | 0 | null | undefined)[], separator = ', '): string {
  return parts.filter(Boolean).join(separator);
}

export function causeOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\.$/, '');
}

/** `a 1, b 2` */
export function amounts(byName: Record<string, number>, label = (name: string) => name): string {
  return joined(Object.entries(byName).map(([name, amount]) => `${label(name)} ${amount}`));
}

/** A figure that rests on one which the server left out shows as unknown. */
export function rounded(figure: number): number | string {
  return Number.isFinite(Number(figure)) ? Math.round(figure) : UNKNOWN;
}
