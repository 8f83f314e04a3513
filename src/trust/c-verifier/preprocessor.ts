// Expands the core's includes, and drops the branches that a configuration never takes. Conditions on
// the target stay for the compiler, and so do macros and comments.
import { evaluate, type Lookup } from './condition.js';

/** By path from native/core. */
export type Sources = Readonly<Record<string, string>>;

/** What a compiler or its flags may still define. */
const OPEN = /^(__(?!wasm)|LS_SHA256_(COMPRESSION|ENGINE)$|LS_TABLES_IN_RAM$)/;
const DIRECTIVE = /^#(\w+)\s*(.*)/s;

interface Conditional {
  /** Whether the lines of the present branch are kept. */
  isKept: boolean;
  /** Whether no later branch can be taken. */
  isSettled: boolean;
  /** Whether it has been left to the compiler. */
  isOpen: boolean;
}

function resolve(from: string, name: string): string {
  if (name.startsWith('leafsign/')) return `include/${name}`;
  return new URL(name, `file:///${from}`).pathname.slice(1);
}

export class Preprocessor {
  readonly #macros = new Map<string, string | null | undefined>();
  readonly #lookup: Lookup = (name) =>
    this.#macros.has(name) || OPEN.test(name) ? this.#macros.get(name) : null;
  /** The headers that mean the same everywhere, each once, after those that it includes. */
  readonly shared = new Map<string, string>();
  #unitMacros: Set<string> | undefined;

  constructor(
    private readonly sources: Sources,
    settings: Readonly<Record<string, string | number>>,
  ) {
    for (const [name, value] of Object.entries(settings)) this.#macros.set(name, String(value));
  }

  /** Templates, and headers that instantiate them or define a suite, differ from one unit to the next. */
  #isShared(path: string): boolean {
    const text = this.sources[path] ?? '';
    if (path.endsWith('.template.h') || /^#define SUITE_|^(}|typedef \w+) suite;$/m.test(text)) return false;
    const included = [...text.matchAll(/^#include "(.+)"/gm)].map(([, name = '']) => resolve(path, name));
    return /^#define \w+_H$/m.test(text) && included.every((header) => this.#isShared(header));
  }

  include(path: string): void {
    if (this.shared.has(path)) return;
    const outer = this.#unitMacros;
    this.#unitMacros = undefined;
    this.shared.set(path, this.#expand(path, false));
    this.#unitMacros = outer;
  }

  /** Gives a .c file without its shared headers, and the macros that it leaves, which are forgotten. */
  unit(path: string): { text: string; macros: string[] } {
    const defined = new Set<string>();
    this.#unitMacros = defined;
    const text = this.#expand(path, false);
    for (const name of defined) this.#macros.delete(name);
    return { text, macros: [...defined].filter((name) => !name.endsWith('_H')) };
  }

  /** Gives the directive that the compiler still needs, if any. */
  #branch(conditional: Conditional, condition: string, directive: string): string[] {
    const value = conditional.isSettled ? 0 : evaluate(condition, this.#lookup);
    conditional.isKept = value !== 0;
    if (value === 0) return [];
    if (value !== undefined) {
      conditional.isSettled = true;
      return conditional.isOpen ? ['#else'] : [];
    }
    const line = conditional.isOpen ? directive : directive.replace(/^#elif/, '#if');
    conditional.isOpen = true;
    return [line];
  }

  #expand(path: string, isWithinOpen: boolean): string {
    const source = this.sources[path];
    if (source === undefined) throw new Error(`the core has no ${path}`);
    const conditionals: Conditional[] = [];
    const lines: string[] = [];
    for (const line of source.split(/(?<!\\)\n/)) {
      const [, word, rest = ''] = DIRECTIVE.exec(line.replace(/\/\*.*?(\*\/|$)|\\\n/gs, ' ').trimEnd()) ?? [];
      const inner = conditionals.at(-1) as Conditional;
      if (word === 'if' || word === 'ifdef' || word === 'ifndef') {
        const conditional = { isKept: false, isSettled: inner?.isKept === false, isOpen: false };
        conditionals.push(conditional);
        const prefix = { if: '', ifdef: 'defined ', ifndef: '!defined ' }[word];
        lines.push(...this.#branch(conditional, prefix + rest, line));
      } else if (word === 'elif' || word === 'else') {
        lines.push(...this.#branch(inner, rest || '1', line));
      } else if (word === 'endif') {
        if (conditionals.pop()?.isOpen) lines.push(line);
      } else if (inner?.isKept !== false) {
        const isOpen = isWithinOpen || conditionals.some((conditional) => conditional.isOpen);
        lines.push(...this.#keep(path, line, word, rest, isOpen));
      }
    }
    return lines.join('\n');
  }

  #keep(path: string, line: string, word: string | undefined, rest: string, isOpen: boolean): string[] {
    if (word === 'include' && rest.startsWith('"')) {
      const included = resolve(path, rest.slice(1, -1));
      if (!this.#isShared(included)) return [this.#expand(included, isOpen)];
      this.include(included);
      return [];
    }
    if (word !== 'define' && word !== 'undef') return [line];
    const [, name = '', value = ''] = /^(\w+)\s*(.*)/s.exec(rest) ?? [];
    // The guard of a template that only some targets include may hide it from none.
    const isGuard = name.endsWith('_H');
    if (isGuard && isOpen) return [];
    this.#macros.set(name, isOpen ? undefined : word === 'define' ? value : null);
    this.#unitMacros?.add(name);
    return isGuard && !name.startsWith('LEAFSIGN_') ? [] : [line];
  }
}
