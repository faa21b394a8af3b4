import { grouped } from "../../base/indexing.ts";
import { child, isList, isObject, type Json, stringAt } from "../../base/json.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import type { Built } from "../../model/built.ts";
import { type Location, type Related, type Reported, reported } from "../../model/finding.ts";
import { trace } from "../../model/trace.ts";
import { Lines } from "../../yaml/lines.ts";
import { type Expansion, hasDefault } from "./envsubst.ts";
import type { Mishap, Place } from "./substitute.ts";
import type { Variables } from "./variables.ts";

/** Each is judged by a search of its string, which may be a whole dashboard. The rest are gaps all the same. */
const MOST_JUDGED = 200;
const LONGEST_REMARK = 300;
const FAILS = "Flux fails the build, and applies nothing";
const TURN_OFF = "or annotate the object with `kustomize.toolkit.fluxcd.io/substitute: disabled`";

/** Flux refuses a name that no shell would take, even one that nothing uses. */
export function invalidNames({ defined, at: postBuild }: Variables): Reported[] {
  return [...defined]
    .filter(([name]) => !/^[A-Za-z_]\w*$/.test(name))
    .map(([name, { at }]) =>
      reported("invalid-substitution", "rejected", {
        at: { ...at, part: "key" },
        message: `${quoted(name)} cannot be the name of a Flux variable`,
        effect: FAILS,
        help: "use letters, digits and `_`, and do not start with a digit",
        related: at.object === postBuild.object ? [] : [{ at: postBuild, label: "every key is a variable here" }],
      }),
    );
}

/** What is to be said of one object's substitution. `object` is as it was before. */
export function mishapFindings(
  object: Built,
  mishaps: readonly Mishap[],
  variables: Variables,
  erases: () => boolean,
): Reported[] {
  const alike = grouped(mishaps, (mishap) => {
    const sort = mishap.cause === "undefined" && [
      mishap.expansion.name,
      hasDefault(mishap.expansion),
      isRemark(mishap.text, mishap.expansion),
    ];
    return JSON.stringify([mishap.path, sort]);
  });
  return [...alike.values()].slice(0, MOST_JUDGED).flatMap(([first]) => {
    const finding = first && findingOf(object, first, variables, erases);
    if (!finding) return [];
    return variables.isAssumed ? { ...finding, severity: "warning" } : finding;
  });
}

function isRemark(text: string, { start }: Expansion): boolean {
  return /(?:^|\n)[ \t]*#[^\n]*$/.test(text.slice(Math.max(0, start - LONGEST_REMARK), start));
}

function findingOf(object: Built, mishap: Mishap, variables: Variables, erases: () => boolean): Reported | undefined {
  if (mishap.cause === "undefined") return undefinedVariable(object, mishap, variables, erases);
  const related = [substitutedBy(variables)];
  if (mishap.cause === "no-longer-yaml") {
    return reported("invalid-substitution", "rejected", {
      at: locate(object, mishap),
      message: "once Flux has pasted the variable in, this is no longer valid YAML",
      effect: FAILS,
      help: "Flux drops the quotes around a variable, so give its value quotes of its own",
      related: mishap.by ? [{ at: mishap.by, label: "the value" }] : related,
    });
  }
  const written = /^.*?(?:\}|$)/m.exec(mishap.text.slice(mishap.start))?.[0] ?? "";
  return reported("invalid-substitution", "rejected", {
    at: locate(object, mishap, mishap.start, mishap.start + written.length),
    message: `Flux cannot read ${isSecret(object, mishap) ? "this" : quoted(written)} as a variable${lineIn(object, mishap, mishap.start)}`,
    effect: FAILS,
    help: `if it is not meant for Flux, double the \`$\`, ${TURN_OFF}`,
    related,
  });
}

function undefinedVariable(
  object: Built,
  place: Mishap & { cause: "undefined" },
  variables: Variables,
  erases: () => boolean,
): Reported | undefined {
  const { expansion: use } = place;
  const isOwn = isShellVariable(object, place, use.name);
  const isCertain = !variables.isOpen && !hasDefault(use);
  if (!isCertain && !isOwn) return undefined;
  const fails = !hasDefault(use) && !erases();
  // Nothing reads the prose of a CRD, and a Flux that would fail on it has its own CRDs marked.
  if (object.value.kind === "CustomResourceDefinition" && place.path.at(-1) === "description") return undefined;
  if (isRemark(place.text, use) && !fails) return undefined;
  const isHidden = isSecret(object, place);
  const name = (isHidden ? "a variable here" : quoted(`\${${use.name}}`)) + lineIn(object, place, use.start);
  const digitsOf = (text: string): string => text.replace(/\D/g, "");
  const near = isOwn
    ? undefined
    : nearest(
        use.name,
        [...variables.defined.keys()].filter((other) => digitsOf(other) === digitsOf(use.name)),
      );
  const meant = near === undefined ? undefined : variables.defined.get(near);
  const cure = isOwn
    ? `double the \`$\`, ${TURN_OFF}`
    : "define it in `postBuild`, or give it a default; if it is not meant for Flux, double the `$`";
  return reported("undefined-variable", fails ? "rejected" : "breaks", {
    at: locate(object, place, use.start, use.end),
    // Where Flux erases it, an empty value may be what is meant.
    severity: isCertain && (fails || isOwn || meant) ? "error" : "warning",
    message: isOwn
      ? `Flux takes ${name} for a variable of its own, though it is the shell's`
      : `no source of this Flux Kustomization defines ${name}`,
    effect: fails
      ? "Flux fails the build; before 2.9 it erases the variable"
      : `Flux ${hasDefault(use) ? "puts the default in its place" : "erases it without a word"}`,
    help: meant ? undefined : cure,
    suggestion: isHidden ? undefined : near,
    related: [meant ? { at: { ...meant.at, part: "key" }, label: "defined here" } : substitutedBy(variables)],
  });
}

function substitutedBy({ at, isAssumed }: Variables): Related {
  const label = isAssumed
    ? "something out of view may turn substitution on for this"
    : "substitution is turned on here";
  return { at, label };
}

/** The script sets the variable itself, or a container's `env` does, to something other than Flux's variable. */
function isShellVariable({ value }: Built, { text, path }: Place, name: string): boolean {
  const own = `\\$\\{${name}\\b`;
  const setters = [
    `(?:^|[\\s;(])${name}=(?!.*${own})`,
    `\\bfor ${name} in\\b`,
    `\\bread (?:-\\w+ )*(?:\\w+ )*${name}\\b`,
  ];
  if (!/^\w+$/.test(name)) return false;
  if (new RegExp(setters.join("|"), "m").test(text)) return true;
  const command = path.findLastIndex((step) => step === "command" || step === "args");
  const container = path.slice(0, Math.max(command, 0)).reduce<Json | undefined>(child, value);
  const env = command < 0 ? undefined : child(container, "env");
  const given = isList(env) ? env.find((entry) => stringAt(entry, "name") === name) : child(env, name);
  const written = isObject(given) ? given.value : given;
  return given !== undefined && !new RegExp(own).test(typeof written === "string" ? written : "");
}

function isSecret({ value }: Built, { path }: Place): boolean {
  return value.kind === "Secret" && path[0] !== "metadata";
}

function locate(object: Built, { path, part, text }: Place, start = 0, end = text.length): Location {
  const { at, isAltered } = trace(object, path, part);
  return isAltered || !at.isVerbatim ? at : { ...at, inside: Lines.of(text).spanOf({ start, end }) };
}

/** A generator's file is located by its entry, so the line has to be said. */
function lineIn(object: Built, { path, part, text }: Place, start: number): string {
  const isLocated = !text.includes("\n") || trace(object, path, part).at.isVerbatim;
  return isLocated ? "" : ` (line ${text.slice(0, start).split("\n").length})`;
}
