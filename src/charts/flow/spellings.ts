import type { Constant } from "../analysis-types.ts";
import type { Term, Text, Value } from "./terms.ts";

/** In a spelling: text that is not known, and a printed nil, whose text depends on what prints it. */
export const WILD = "\uFDD1";
const PRINTED_NIL = "\uFDD2";
const MOST_SPELLINGS = 64;
const LONGEST_SPELLING = 400;

const spelled = new WeakMap<Text, readonly string[]>();

function bounded(spellings: readonly string[]): readonly string[] {
  const distinct = [...new Set(spellings)];
  return distinct.length > MOST_SPELLINGS || distinct.some(({ length }) => length > LONGEST_SPELLING)
    ? [WILD]
    : distinct;
}

function spell(text: Text): readonly string[] {
  switch (text.type) {
    case "joined": {
      let spellings: readonly string[] = [""];
      for (const part of text.parts) {
        const endings = spellingsOf(part);
        spellings = bounded(spellings.flatMap((start) => endings.map((ending) => start + ending)));
      }
      return spellings;
    }
    case "choice":
      return bounded(text.parts.flatMap(spellingsOf));
    case "trimmed":
      return spellingsOf(text.parts[0]).map((spelling) => spelling.trim());
    default:
      return [WILD];
  }
}

function spellingsOfTerm(term: Term): readonly string[] {
  if (term.type === "constant") return [String(term.value ?? PRINTED_NIL)];
  if (!("parts" in term)) return [WILD];
  const spellings = spelled.get(term) ?? spell(term);
  spelled.set(term, spellings);
  return spellings;
}

/** Every text that a value may be printed as. */
export function spellingsOf({ terms }: Value): readonly string[] {
  return terms.length === 0 ? [WILD] : bounded(terms.flatMap(spellingsOfTerm));
}

/** The names that a value may give, when all are known. A nil names nothing. */
export function namesOf(value: Value): readonly string[] | undefined {
  const spellings = spellingsOf(value);
  return spellings.some((text) => text.includes(WILD))
    ? undefined
    : spellings.filter((text) => !text.includes(PRINTED_NIL));
}

/** Everything that a value may be, when all is known. */
export function constantsOf({ terms }: Value): readonly Constant[] | undefined {
  const constants = terms.flatMap((term): readonly Constant[] =>
    term.type === "constant" ? [term.value] : spellingsOfTerm(term),
  );
  const isKnown = (value: Constant): boolean =>
    typeof value !== "string" || !(value.includes(WILD) || value.includes(PRINTED_NIL));
  return constants.length > 0 && constants.every(isKnown) ? constants : undefined;
}
