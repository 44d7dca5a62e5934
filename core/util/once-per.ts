/** Does some work once for each object, which must never change. So it is with the parts that views share. */
export function oncePer<Part extends object, Result extends object | boolean>(
  work: (part: Part) => Result,
): (part: Part) => Result {
  const results = new WeakMap<Part, Result>();
  return (part) => {
    let result = results.get(part);
    if (result === undefined) results.set(part, (result = work(part)));
    return result;
  };
}
