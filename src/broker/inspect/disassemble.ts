/** A generated module as text. */
import { DevToolsNameGenerator, LabelMode, WasmDisassembler } from 'wasmparser/dist/esm/WasmDis.js';
import { BinaryReader } from 'wasmparser/dist/esm/WasmParser.js';

const WIDTH = 76;

/** What `Program.define` passes to every function, and `Runner` to a pipeline. */
const PARAMETERS = ['$frame'];
const PIPELINE_PARAMETERS = [...PARAMETERS, '$from', '$to'];

/** How many values an instruction takes, by the first pattern that it matches. Any other takes two. */
const OPERAND_COUNTS: readonly (readonly [RegExp, number])[] = [
  [/^(local\.get|br|unreachable|block|loop|else|end)$|\.const$/, 0],
  [/^(local\.\w+|br_if|if|return|drop)$|\.(load|extend|convert|trunc|wrap|extract|reinterpret|demote|promote)/, 1],
  [/\.(eqz|clz|ctz|popcnt|abs|neg|ceil|floor|nearest|sqrt|splat|bitmask|any_true|all_true|not)$/, 1],
  [/^(select|memory\.copy|memory\.fill|v128\.bitselect)$/, 3],
];
const STATEMENT = /^(local\.set|br|br_if|return|drop|unreachable|memory\.(copy|fill))$|\.store/;
const LINE_OF_LOCALS = /(\(local [^)]*\) ?){1,4}/g;
const STRUCTURE = /^(block|loop|if|else|end)$/;

/** An instruction with those that give its operands. */
interface Folded {
  readonly head: string;
  readonly operands: readonly Folded[];
  readonly line: string;
}

function layOut({ head, operands, line }: Folded, indent: string): string {
  if (operands.length === 0 || indent.length + line.length <= WIDTH) return indent + line;
  return `${indent}(${head}\n${operands.map((operand) => layOut(operand, `${indent}  `)).join('\n')})`;
}

/**
 * Nests the instructions of a stack machine as expressions. In the text format `(c (a) (b))` is only another way to
 * write `a b c`, so a wrong count of operands could spoil the look and never the meaning.
 */
function fold(listing: readonly string[]): string[] {
  const parameterCounts = new Map<string, number>();
  const [lines, stack]: [string[], Folded[]] = [[], []];
  for (const listed of listing) {
    const head = listed.trim();
    const indent = listed.slice(0, listed.indexOf(head));
    const [name, target] = head.split(' ');
    if (name === '(func') parameterCounts.set(target, head.match(/\(param ([^)]*)\)/)?.[1].split(' ').length ?? 0);
    const isInstruction = /^[a-z]/.test(name) && !STRUCTURE.test(name);
    if (isInstruction) {
      const count =
        name === 'call' ? parameterCounts.get(target) : OPERAND_COUNTS.find(([pattern]) => pattern.test(name))?.[1];
      const operands = stack.splice(Math.max(0, stack.length - (count ?? 2)));
      stack.push({ head, operands, line: `(${[head, ...operands.map(({ line }) => line)].join(' ')})` });
      if (!STATEMENT.test(name)) continue;
    }
    for (const folded of stack.splice(0)) lines.push(layOut(folded, indent));
    if (name === '(local')
      lines.push(...Array.from(head.matchAll(LINE_OF_LOCALS), ([locals]) => indent + locals.trim()));
    else if (!isInstruction) lines.push(listed);
  }
  return lines;
}

function readerOf(bytes: Uint8Array<ArrayBuffer>): BinaryReader {
  const reader = new BinaryReader();
  reader.setData(bytes.buffer, bytes.byteOffset, bytes.byteOffset + bytes.length);
  return reader;
}

export function disassemble(bytes: Uint8Array<ArrayBuffer>): { functions: string[]; text: string } {
  const [names, disassembler] = [new DevToolsNameGenerator(), new WasmDisassembler()];
  names.read(readerOf(bytes));
  disassembler.nameResolver = names.getNameResolver();
  disassembler.exportMetadata = names.getExportMetadata();
  disassembler.labelMode = LabelMode.WhenUsed;
  const listing = disassembler.disassemble(readerOf(bytes));
  const functions = Array.from(listing.matchAll(/\(export "(\w+)"\)/g), ([, name]) => name);
  const parameters = functions.join() === 'pipeline' ? PIPELINE_PARAMETERS : PARAMETERS;
  // Nothing is aligned on purpose, so every load and store would say so.
  const named = listing
    .replace(/\$var(\d+)/g, (_, index: string) => parameters[Number(index)] ?? `$v${index}`)
    .replaceAll(' align=1', '')
    .replace(/ \(;\d+;\)/g, '');
  return { functions, text: fold(named.trimEnd().split('\n')).join('\n') };
}
