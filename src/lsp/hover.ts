import type * as lsp from "vscode-languageserver/node";
import { type Path, stringify } from "../base/json.ts";
import { onlyForbidsChange } from "../cel/validations.ts";
import { headerOf } from "../model/object.ts";
import type { Schema } from "../model/schema.ts";
import { printable } from "../output/text.ts";
import { type Guide, guideAt } from "./guides/guide.ts";
import { type Guidance, guidanceFor } from "./guides/index.ts";
import { schemaOfKind } from "./guides/kinds.ts";
import type { Scene } from "./scene.ts";

const MOST_CHOICES = 30;
const LONGEST_PROSE = 3000;
const LIMITS = {
  minimum: "at least #",
  maximum: "at most #",
  multipleOf: "a multiple of #",
  minLength: "at least # characters",
  maxLength: "at most # characters",
  minItems: "at least # items",
  maxItems: "at most # items",
  minProperties: "at least # keys",
  maxProperties: "at most # keys",
} as const;

/** A paragraph. `prose` is a schema's or a chart's own, and so may not bring links, images or HTML. */
interface Paragraph {
  readonly title?: string;
  readonly prose: string;
}

export function markup(paragraphs: readonly Paragraph[], isMarkdown: boolean): lsp.MarkupContent {
  const escaped = (text: string): string => (isMarkdown ? text.replace(/`[^`\n]+`|[\\<[\]*_#`]/g, unlessCode) : text);
  const texts = paragraphs.map(({ title, prose }) => {
    const head = title && (isMarkdown ? `**${escaped(printable(title))}** ` : `${printable(title)} `);
    return (head ?? "") + escaped(prose.slice(0, LONGEST_PROSE).split("\n").map(printable).join("\n"));
  });
  return { kind: isMarkdown ? "markdown" : "plaintext", value: texts.join("\n\n") };
}

function unlessCode(match: string): string {
  return match.length > 1 && !/[<[]/.test(match) ? match : match.replace(/[\\<[\]*_#`]/g, "\\$&");
}

export function typeOf(guide: Guide | undefined, depth = 0): string {
  const { type, format, title, "x-kubernetes-int-or-string": isEither } = guide?.schema ?? {};
  if (format === "quantity") return "quantity";
  if (isEither) return "integer or string";
  const item = type === "array" && depth < 2 && typeOf(guide?.at(0), depth + 1);
  if (type === "array") return item ? `list of ${item}` : "list";
  if (type === "object" && typeof title === "string" && /^\w+$/.test(title)) return title;
  return [type ?? []].flat().join(" or ") + (type && format ? ` (${format})` : "");
}

/** Never holds what is written there, which may be a Secret's value. */
export function hoverAt(scene: Scene): Paragraph[] {
  const guidance = guidanceFor(scene);
  const { root, path, kind } = guidance;
  const field = path.slice(0, path.findLastIndex((step) => typeof step === "string") + 1);
  const guide = guideAt(root, field);
  const key = String(field.at(-1));
  if (!guide || !guideAt(root, field.slice(0, -1))?.keys().includes(key)) return [];
  const found = kind && field.join() === "kind" ? schemaOfKind(scene, kind) : undefined;
  const { schema } = guide;
  const choices = (guide.choices?.length ? guide.choices : (guide.at(0)?.choices ?? [])).slice(0, MOST_CHOICES);
  const rules = (schema["x-kubernetes-validations"] ?? []).filter(({ rule }) => !rule.includes("oldSelf"));
  const facts: [string | undefined, string | undefined][] = [
    [undefined, (found && root?.description) || guide.description],
    ["Schema:", found?.origin.label],
    ["Default:", schema.default === undefined ? undefined : `\`${stringify(schema.default).slice(0, 200)}\``],
    [
      "One of:",
      choices.map((choice) => `\`${typeof choice === "string" && choice ? choice : stringify(choice)}\``).join(", "),
    ],
    ["Limits:", [...limitsOf(schema), ...rules.map(({ message, rule }) => message ?? `\`${rule}\``)].join("; ")],
    ["Feature gate:", schema.gate],
    ["Later:", laterChanges(scene, guidance, field)],
  ];
  return [
    { title: key, prose: [typeOf(guide), guide.isRequired && "required"].filter(Boolean).join(", ") },
    ...facts.flatMap(([title, prose]) => (prose ? { title, prose } : [])),
  ];
}

function limitsOf(schema: Schema): string[] {
  const words = {
    ...LIMITS,
    ...(schema.exclusiveMinimum && { minimum: "more than #" }),
    ...(schema.exclusiveMaximum && { maximum: "less than #" }),
  };
  const bounds = Object.entries(words).flatMap(([keyword, text]) => {
    const bound = schema[keyword as keyof typeof LIMITS];
    return bound === undefined ? [] : text.replace("#", String(bound));
  });
  return [...bounds, ...(schema.pattern ? [`matches \`${schema.pattern}\``] : [])];
}

/** Whether a field can change once its object exists. A custom resource's webhook may forbid more than its schema. */
function laterChanges(scene: Scene, { root, kind }: Guidance, field: Path): string | undefined {
  const schema = kind && schemaOfKind(scene, kind);
  if (!kind || field[0] === "status" || field.join() === "apiVersion") return undefined;
  if (/^(?:kind|metadata,(?:name|namespace))$/.test(field.join())) return "a change makes another object";
  if (!schema) return undefined;
  const rulesAt = (depth: number): NonNullable<Schema["x-kubernetes-validations"]> =>
    guideAt(root, field.slice(0, depth))?.schema["x-kubernetes-validations"] ?? [];
  if (field.some((_, depth) => rulesAt(depth + 1).some(onlyForbidsChange))) return "cannot change";
  const own = rulesAt(field.length).filter(({ rule }) => rule.includes("oldSelf"));
  const parents = rulesAt(field.length - 1).filter(({ rule }) =>
    new RegExp(`oldSelf\\.\\??${String(field.at(-1)).replace(/\W/g, ".")}\\b`).test(rule),
  );
  const limits = [...own, ...parents].map(({ message, rule }) => message ?? `\`${rule}\``);
  if (limits.length > 0) return `a change must pass: ${limits.join("; ")}`;
  const { groupKind } = headerOf({ ...kind });
  const { updateRules } = scene.project().settings.environmentOf(scene.file).rulebook.forKind(groupKind);
  const [limit] = updateRules.flatMap((rule) => rule.limitOn?.(groupKind, field) ?? []);
  if (limit || guideAt(root, field)?.keys().length || guideAt(root, field)?.schema.type === "array") return limit;
  return schema.builtin ? "can change" : "its schema lets it change";
}
