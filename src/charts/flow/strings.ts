import { type Caller, type Functions, loseTrack, named, type TemplateFunction } from "./call.ts";
import type { Heap } from "./heap.ts";
import { constantsOf, namesOf, WILD } from "./spellings.ts";
import { constant, either, gather, isText, joined, OPAQUE, only, type Term, unsure, type Value } from "./terms.ts";

const NEWLINE = constant("\n");
const SPACE = constant(" ");
const WIDEST_INDENT = 200;

const shaped = (type: "serialized" | "quoted" | "trimmed", value: Value): Value => only({ type, parts: [value] });

function indented(heap: Heap, width: Value, value: Value): Value {
  const [by, other] = constantsOf(width) ?? [];
  const isKnown = typeof by === "number" && by >= 0 && by < WIDEST_INDENT && other === undefined;
  return isKnown ? only({ type: "indented", by: Math.floor(by), parts: [value] }) : loseTrack(heap, [value]);
}

function printf(caller: Caller, [format = OPAQUE, ...values]: readonly Value[]): Value {
  const [text, other] = constantsOf(format) ?? [];
  const pieces = typeof text === "string" && other === undefined ? text.split(/(%.)/s) : [];
  const verbs = pieces.filter((piece, index) => index % 2 === 1 && piece !== "%%");
  if (pieces.length === 0 || verbs.length !== values.length || verbs.some((verb) => !/[svqd]/.test(verb)))
    return loseTrack(caller.heap, [format, ...values]);
  return joined(
    pieces.map((piece, index) => {
      if (index % 2 === 0 || piece === "%%") return constant(index % 2 ? "%" : piece);
      const value = values.shift() ?? OPAQUE;
      if (piece === "%s" || piece === "%q") caller.use(value, "verb");
      if (piece === "%d" && !constantsOf(value)) return loseTrack(caller.heap, [value]);
      return piece === "%q" ? shaped("quoted", value) : value;
    }),
  );
}

/** What was serialized into a text, if the text is nothing else. A value that is printed into it may be any YAML. */
function payloadOf(heap: Heap, text: Value): Value | undefined {
  const payloads: Value[] = [];
  const terms = new Set(text.terms);
  for (const term of terms) {
    heap.spend();
    if (term.type === "serialized") payloads.push(term.parts[0]);
    else if (term.type === "quoted") return undefined;
    else if (isText(term)) for (const inner of term.parts.flatMap((part) => part.terms)) terms.add(inner);
    else if (term.type !== "constant") payloads.push(parsed(heap, only(term)));
    else if (!/^\s*(?:\{\}|\[\]|null|---)?\s*$/.test(String(term.value))) return undefined;
  }
  const isPlain = ({ type }: Term): boolean => type !== "choice";
  return payloads.length === 1 && [...terms].every(isPlain) ? payloads[0] : unsure(gather(payloads));
}

function parsed(heap: Heap, source: Value): Value {
  heap.open(source);
  return only(heap.box({ source }));
}

function parse(heap: Heap, text: Value): Value {
  const payload = payloadOf(heap, text);
  return payload ? only(heap.box({ layers: payload })) : parsed(heap, text);
}

type Folded = string | boolean | string[] | Map<string, string>;

function valueOf(heap: Heap, result: Folded): Value {
  if (result === WILD) return OPAQUE;
  if (result instanceof Map) return heap.map([...result].map(([key, text]) => [key, constant(text)]));
  return typeof result === "object" ? heap.list(result.map(constant)) : constant(result);
}

/** A function of strings alone. It is worked out for constants, since these often name keys and templates. */
function ofStrings(compute?: (...given: string[]) => Folded): TemplateFunction {
  return ({ heap, use }, _, given) => {
    use(given.at(-1) ?? OPAQUE, "argument");
    const others = given.slice(0, -1).map(namesOf);
    const subjects = namesOf(given.at(-1) ?? OPAQUE);
    // The first of several is what is looked for, and so is not in the result.
    heap.open(given[0] ?? OPAQUE);
    const lost = loseTrack(heap, given.length > 1 ? given.slice(1) : given);
    if (!compute || !subjects?.length || compute.length !== given.length || others.some((names) => names?.length !== 1))
      return lost;
    const results = subjects.map((subject) => compute(...others.map((names) => names?.[0] ?? ""), subject));
    return either(results.map((result) => valueOf(heap, result)));
  };
}

const spaced = (values: readonly Value[]): Value[] =>
  values.flatMap((value, index) => (index > 0 ? [SPACE, value] : value));

export const STRING_FUNCTIONS: Functions = {
  ...named(
    "toYaml mustToYaml toYamlPretty toJson mustToJson toPrettyJson mustToPrettyJson toRawJson mustToRawJson",
    (_, [value]) => shaped("serialized", value),
  ),
  ...named("fromYaml fromJson mustFromJson fromYamlArray fromJsonArray", ({ heap }, [text]) => parse(heap, text)),
  ...named("quote squote", (_, __, given) => joined(spaced(given.map((value) => shaped("quoted", value))))),
  trim({ use }, [value]) {
    use(value, "argument");
    return shaped("trimmed", value);
  },
  indent: ({ heap }, [width, value]) => indented(heap, width, value),
  nindent: ({ heap }, [width, value]) => joined([NEWLINE, indented(heap, width, value)]),
  ...named("print toString", (_, __, given) => joined(given)),
  println: (_, __, given) => joined([...spaced(given), NEWLINE]),
  cat: (_, __, given) => joined(spaced(given)),
  printf: (caller, _, given) => printf(caller, given),
  include: (caller, [name, dot]) => caller.include(name, dot),
  tpl(caller, [text, dot]) {
    caller.use(text, "argument");
    return caller.tpl(text, dot);
  },
  lower: ofStrings((text) => text.toLowerCase()),
  upper: ofStrings((text) => text.toUpperCase()),
  title: ofStrings((text) => text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())),
  untitle: ofStrings((text) => text.replace(/(?<!\S)[A-Z]/g, (letter) => letter.toLowerCase())),
  // Versions of Sprig agree only on words in lower case with underscores between them.
  camelcase: ofStrings((text) =>
    /^[a-z]+(?:_[a-z]+)*$/.test(text)
      ? text.replace(/(?:^|_)([a-z])/g, (_, letter: string) => letter.toUpperCase())
      : WILD,
  ),
  replace: ofStrings((old, next, text) => text.split(old).join(next)),
  trimPrefix: ofStrings((start, text) => (text.startsWith(start) ? text.slice(start.length) : text)),
  trimSuffix: ofStrings((end, text) => (text.endsWith(end) ? text.slice(0, text.length - end.length) : text)),
  splitList: ofStrings((separator, text) => text.split(separator)),
  split: ofStrings((separator, text) => new Map(text.split(separator).map((part, index) => [`_${index}`, part]))),
  contains: ofStrings((part, text) => text.includes(part)),
  hasPrefix: ofStrings((start, text) => text.startsWith(start)),
  hasSuffix: ofStrings((end, text) => text.endsWith(end)),
  ...named("b64enc sha256sum trunc trimAll semver semverCompare regexMatch regexFind", ofStrings()),
};
