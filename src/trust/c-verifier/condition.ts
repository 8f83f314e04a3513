// Evaluates a C preprocessor condition as far as is known before the target is.

/** A macro's text; null if it is not defined; undefined if only the compiler will know. */
export type Lookup = (name: string) => string | null | undefined;

type Value = number | undefined;

const COMPARE: Record<string, (a: number, b: number) => boolean> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** Gives undefined for what depends on the target, or has an operator that is not logic or comparison. */
export function evaluate(condition: string, lookup: Lookup): Value {
  const tokens = condition.match(/\w+|'.'|&&|\|\||[=!<>]=|\S/g) ?? [];
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;

  function operand(): Value {
    if (take('!')) {
      const value = operand();
      return value === undefined ? undefined : +!value;
    }
    if (take('(')) {
      const value = any();
      return take(')') ? value : undefined;
    }
    if (take('defined')) {
      const isBracketed = take('(');
      const text = lookup(tokens[at++] ?? '');
      if (isBracketed) take(')');
      return text === undefined ? undefined : +(text !== null);
    }
    const token = tokens[at++] ?? '';
    if (/^\d+$/.test(token)) return Number(token);
    const text = /^[A-Za-z_]/.test(token) ? lookup(token) : undefined;
    if (text === null) return 0;
    return text === undefined ? undefined : evaluate(text, lookup);
  }

  function comparison(): Value {
    const left = operand();
    const compare = COMPARE[tokens[at] ?? ''];
    if (!compare) return left;
    at++;
    const right = operand();
    return left === undefined || right === undefined ? undefined : +compare(left, right);
  }

  /** One term that has the `decisive` truth settles the whole. */
  function series(operator: string, decisive: boolean, term: () => Value): Value {
    const terms = [term()];
    while (take(operator)) terms.push(term());
    if (terms.length === 1) return terms[0];
    if (terms.some((value) => value !== undefined && !!value === decisive)) return +decisive;
    return terms.includes(undefined) ? undefined : +!decisive;
  }

  const any = (): Value => series('||', true, () => series('&&', false, comparison));
  const value = any();
  return at === tokens.length ? value : undefined;
}
