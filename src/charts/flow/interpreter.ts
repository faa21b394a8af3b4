import { fitsGlob } from "../../base/glob.ts";
import { memoised } from "../../base/lazy.ts";
import { parseTemplate } from "../../template/parse.ts";
import type { Node } from "../../template/syntax.ts";
import type { Condition, Form } from "../analysis-types.ts";
import { textOf } from "../chart.ts";
import { type Caller, loseTrack, templatesIn } from "./call.ts";
import { Heap, TooMuchWork } from "./heap.ts";
import { childOf } from "./inputs.ts";
import type { Library, Placed, TemplateFile } from "./library.ts";
import { spellingsOf, WILD } from "./spellings.ts";
import { runNodes } from "./statements.ts";
import { type Box, constant, either, type Input, isContext, joined, OPAQUE, only, type Value } from "./terms.ts";

const MOST_REENTRIES = 2;
const DEEPEST_CALL = 60;
const CHARACTERS_OF_STEP = 200;
const NOT_IN_FILES = /^(?:templates\/|(?:Chart\.yaml|values\.yaml|values\.schema\.json)$)/;

/** Runs a chart's templates on values that are not known, and so learns which of them it reads. */
export class Interpreter implements Caller {
  readonly heap = new Heap();
  readonly called = new Set<string>();
  hasTpl = false;
  onUse?: (value: Value, form: Form, guards: readonly Condition[]) => void;
  private readonly library: Library;
  private readonly followed?: ReadonlySet<string>;
  private readonly guards: Condition[] = [];
  private readonly running: (readonly Node[])[] = [];
  /** By the texts that `tpl` has run. */
  private readonly defined = new Map<string, readonly Node[]>();
  private readonly contexts = new Map<Placed, Box>();
  private readonly parse = memoised(parseTemplate);

  /** `followed` names the templates of which an earlier run has told what they read of a context. */
  constructor(library: Library, places: readonly Placed[], followed?: ReadonlySet<string>) {
    this.followed = followed;
    this.library = library;
    for (const place of places) this.contexts.set(place, this.newContext(place));
    for (const [{ folder }, context] of this.contexts) {
      const below = [...this.contexts].filter(([other]) => other.folder === `${folder}/charts/${other.keys.at(-1)}`);
      context.fields.set(
        "Subcharts",
        this.heap.map(below.map(([{ keys }, inner]) => [keys.at(-1) ?? "", only(inner)])),
      );
    }
  }

  valuesAt(keys: readonly string[]): Input {
    return keys.reduce(childOf, this.heap.root);
  }

  render({ name, nodes, owner }: TemplateFile): Value {
    const context = this.contexts.get(owner) ?? this.heap.box();
    const template = this.heap.map([
      ["Name", constant(name)],
      ["BasePath", constant(`${owner.folder}/templates`)],
    ]);
    context.fields.set("Template", template);
    return this.run(nodes, only(context));
  }

  include(name: Value, dot: Value): Value {
    const { definitions, isPartial } = this.library;
    const names = spellingsOf(name).flatMap((spelling) =>
      spelling.includes(WILD) ? [...definitions.keys()].filter((known) => fitsGlob(known, spelling, WILD)) : spelling,
    );
    this.heap.open(name);
    if (isPartial && (names.length !== 1 || !definitions.has(names[0] ?? ""))) return loseTrack(this.heap, [dot]);
    if (this.followed && names.every((known) => this.followed?.has(known))) return this.passOver(dot);
    const bodies = [...new Set(names)].flatMap((known) => [
      ...(definitions.get(known) ?? []),
      ...(this.defined.has(known) ? [this.defined.get(known) ?? []] : []),
    ]);
    for (const known of names) this.called.add(known);
    return bodies.length === 0 ? OPAQUE : either(bodies.map((nodes) => this.run(nodes, dot)));
  }

  /** What a template in the values reads is worked out when the values are known. */
  tpl(text: Value, dot: Value): Value {
    this.hasTpl = true;
    const outputs = templatesIn(this.heap, text).flatMap((term) => {
      // A file that is no template is not the one that is meant. A string that is none may be part of one.
      if (term.type === "files")
        return [...term.files.keys()].flatMap((name) => this.runText(textOf(term.files, name) ?? "", dot) ?? []);
      return this.runText(term.type === "constant" ? String(term.value) : "", dot) ?? loseTrack(this.heap, [dot]);
    });
    if (outputs.length === 0) return joined([text]);
    const isAllTemplate = text.terms.every(({ type }) => type === "files" || type === "constant");
    if (isAllTemplate) return either(outputs);
    this.heap.open(joined([text, ...outputs]));
    return OPAQUE;
  }

  readonly use = (value: Value, form: Form): void => this.onUse?.(value, form, this.guards);

  private runText(text: string, dot: Value): Value | undefined {
    this.heap.spend(text.length / CHARACTERS_OF_STEP);
    const { template } = text.includes("{{") ? this.parse(text) : {};
    for (const [name, nodes] of template?.definitions ?? []) this.defined.set(name, nodes);
    return template && this.run(template.nodes, dot);
  }

  /** For a template that has been run before, so that what it reads of a context is known. */
  private passOver(dot: Value): Value {
    this.heap.open(dot, isContext);
    return OPAQUE;
  }

  private run(nodes: readonly Node[], dot: Value): Value {
    if (this.running.length > DEEPEST_CALL) throw new TooMuchWork();
    if (this.running.filter((other) => other === nodes).length === MOST_REENTRIES) return this.passOver(dot);
    this.running.push(nodes);
    const output = runNodes(
      { caller: this, variables: [{ name: "$", value: dot }], exits: [], guards: this.guards },
      dot,
      nodes,
    );
    this.running.pop();
    return output;
  }

  private newContext({ chart, keys }: Placed): Box {
    const { heap } = this;
    const values = this.valuesAt(keys);
    if (keys.length > 0)
      heap.merge(only(childOf(values, "global")), only(childOf(this.valuesAt(keys.slice(0, -1)), "global")));
    const metadata = heap.box({ fields: new Map([["Name", constant(keys.at(-1) ?? chart.name)]]), layers: OPAQUE });
    const fields = new Map([
      ["Values", only(values)],
      ["Files", only({ type: "files", files: new Map([...chart.files].filter(([name]) => !NOT_IN_FILES.test(name))) })],
      ["Chart", only(metadata)],
      ["Release", OPAQUE],
      ["Capabilities", OPAQUE],
    ]);
    return heap.box({ isContext: true, fields });
  }
}
