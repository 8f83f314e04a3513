// Finds the types that an entry's declarations mention, but that it does not export.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { TYPESCRIPT_5 } from '../../scripts/tools/package.mjs';

/** For each entry in `types`/entries, lines of the form "Name (its file), through Export > Member". */
export function unexportedTypes(types) {
  // TypeScript 7 has no stable API.
  const ts = createRequire(import.meta.url)(TYPESCRIPT_5);
  const entries = readdirSync(join(types, 'entries')).filter((name) => name.endsWith('.d.ts'));
  const program = ts.createProgram(
    entries.map((name) => join(types, 'entries', name)),
    { module: ts.ModuleKind.NodeNext, types: [], noLib: true },
  );
  const checker = program.getTypeChecker();
  const resolved = (symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const isOurs = (node) => node.getSourceFile().fileName.startsWith(types);
  const isHidden = (node) =>
    ts.isClassElement(node) &&
    ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;

  function* namesIn(node) {
    if (isHidden(node)) return;
    if (ts.isTypeReferenceNode(node)) yield node.typeName;
    if (ts.isExpressionWithTypeArguments(node)) yield node.expression;
    if (ts.isImportTypeNode(node) && node.qualifier) yield node.qualifier;
    if (ts.isTypeQueryNode(node)) yield node.exprName;
    const children = [];
    ts.forEachChild(node, (child) => void children.push(child));
    for (const child of children) yield* namesIn(child);
  }

  function missingFrom(entry) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(join(types, 'entries', entry)));
    const exported = new Set(checker.getExportsOfModule(module).map(resolved));
    const reached = new Map([...exported].map((symbol) => [symbol, symbol.name]));
    const missing = [];
    for (const [symbol, route] of reached) {
      for (const name of (symbol.declarations ?? []).filter(isOurs).flatMap((node) => [...namesIn(node)])) {
        const found = checker.getSymbolAtLocation(name);
        const mentioned = found && resolved(found);
        const declaration = mentioned?.declarations?.find(isOurs);
        if (!declaration || reached.has(mentioned) || mentioned.flags & ts.SymbolFlags.TypeParameter)
          continue;
        reached.set(mentioned, `${route} > ${mentioned.name}`);
        // `typeof constant` is looked through: what it stands in has a name.
        if (mentioned.flags & ts.SymbolFlags.Type)
          missing.push(
            `${mentioned.name} (${relative(types, declaration.getSourceFile().fileName)}), through ${route}`,
          );
      }
    }
    return missing;
  }

  return Object.fromEntries(entries.map((entry) => [entry.replace('.d.ts', ''), missingFrom(entry)]));
}
