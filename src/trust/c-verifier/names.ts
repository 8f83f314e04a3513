// The core's files give their private functions and types the same names, such as `begin` and `suite`.
// In one file these have to differ.

const COMMENT_OR_STRING = String.raw`/\*[^]*?\*/|"(?:\\.|[^"\\\n])*"`;

/** The names that C text declares outside any function or structure, and keeps to itself. */
export function namesIn(text: string): string[] {
  const code = text.replace(new RegExp(COMMENT_OR_STRING, 'g'), ' ').replace(/^#(\\\n|.)*/gm, '');
  const tokens = code.match(/\w+|\S/g) ?? [];
  const names = new Set<string>();
  let depth = 0;
  let isInEnum = false;
  for (const [at, token] of tokens.entries()) {
    const [before = '', after = ''] = [tokens[at - 1], tokens[at + 1]];
    if ('{(['.includes(token)) {
      if (!depth++) isInEnum = before === 'enum';
    } else if ('})]'.includes(token)) depth--;
    else if (depth === 1 && isInEnum && '{,'.includes(before)) names.add(token);
    // A name in capitals here is a macro that is being used.
    else if (!depth && /^[a-z]/.test(token) && '([=;,'.includes(after)) {
      // Of the library's own `ls_` names, only a structure's can be private.
      if (!token.startsWith('ls_') || before === '}') names.add(token);
    }
  }
  return [...names];
}

/** Leaves comments, strings and the use of a structure's members as they are. */
export function renamed(text: string, names: ReadonlySet<string>, suffix: string): string {
  return text.replace(new RegExp(String.raw`${COMMENT_OR_STRING}|(?:\.|->)?\w+`, 'g'), (token) =>
    names.has(token) ? `${token}_${suffix}` : token,
  );
}
