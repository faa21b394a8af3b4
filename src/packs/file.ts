import packSchema from "../../schemas/pack.schema.json";
import { UsageError } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { createLocator } from "../yaml/locate.ts";
import { readEntries } from "../yaml/read.ts";
import { type Compiled, compilePack } from "./compile.ts";
import type { PackEntry } from "./entry.ts";
import { entryFaults } from "./entry-check.ts";
import { type PackFault, shapeFaults } from "./shape.ts";

/** All that is wrong with a pack, in the order in which to mend it. */
export function checkPack(pack: Json): PackFault[] {
  const misshapen = shapeFaults(pack, packSchema, []);
  if (misshapen.length > 0) return misshapen;
  const ids = new Set<string>();
  return (pack as unknown as readonly PackEntry[]).flatMap((entry, index) => {
    const faults = entryFaults(entry);
    if (ids.has(entry.id)) faults.push({ path: ["id"], message: `an earlier rule has the id ${quoted(entry.id)} too` });
    ids.add(entry.id);
    return faults.map((fault) => ({ ...fault, path: [index, ...fault.path] }));
  });
}

/** A user's pack. `file` is its name in messages. */
export function readPack(file: string, text: string): Compiled[] {
  const [entry, second] = readEntries(text);
  if (!entry) return [];
  const [problem] = entry.problems;
  if (problem) throw new UsageError(`${file}:${problem.span.line}:${problem.span.column}: ${problem.message}`);
  if (second) throw new UsageError(`${file}:${second.line}: a pack must be one YAML document, a list of rules`);
  const pack = entry.value ?? null;
  const [fault] = checkPack(pack);
  if (!fault) return compilePack(pack);
  const { path, part, message } = fault;
  const { line, column } = createLocator(text).spanOf({ object: { file, document: entry.document }, path, part });
  throw new UsageError(`${file}:${line}:${column}: ${message}`);
}
