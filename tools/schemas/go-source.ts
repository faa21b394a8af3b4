import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The `+name=value` lines in the comments above a declaration. A name may come several times. */
export type Markers = ReadonlyMap<string, readonly string[]>;

export interface GoField {
  readonly type: string;
  readonly tags: ReadonlyMap<string, string>;
  readonly markers: Markers;
}

export interface GoType {
  readonly markers: Markers;
  /** A struct's fields, or the type that this one is another name for. */
  readonly body: readonly GoField[] | string;
  /** The packages that its file imports, by the names that it gives them. */
  readonly imports: ReadonlyMap<string, string>;
}

export interface GoPackage {
  readonly group: string;
  readonly types: ReadonlyMap<string, GoType>;
  readonly constants: ReadonlyMap<string, string>;
  /** The minor version that no longer serves a type. */
  readonly removals: ReadonlyMap<string, number>;
}

/** Reads the declarations of one API package. It relies on gofmt's layout, and is no parser of Go. */
export function readGoPackage(folder: string): GoPackage {
  const texts = readdirSync(folder)
    .filter((name) => name.endsWith(".go") && !name.endsWith("_test.go"))
    .map((name) => readFileSync(join(folder, name), "utf8").replace(/^\/\*[\s\S]*?\*\//gm, ""));
  const all = texts.join("\n");
  const removals = all.matchAll(/\(in \*(\w+)\) APILifecycleRemoved\(\).*\n\s*return 1, (\d+)/g);
  const constants = all.matchAll(/^(?:const |\t)(\w+)(?: +\w+)? += "([^"]*)"/gm);
  return {
    group: /\bGroupName += "([^"]*)"/.exec(all)?.[1] ?? "",
    types: new Map(texts.flatMap(typesIn)),
    constants: new Map(Array.from(constants, ([, name = "", value = ""]) => [name, value])),
    removals: new Map(Array.from(removals, ([, name = "", minor]) => [name, Number(minor)])),
  };
}

function typesIn(text: string): [string, GoType][] {
  const imports = new Map<string, string>();
  for (const [, alias, path = ""] of text.matchAll(/^(?:import |\t)(\w+ )?"(k8s\.io\/[^"]+)"$/gm)) {
    imports.set(alias?.trim() ?? path.slice(path.lastIndexOf("/") + 1), path);
  }
  const types: [string, GoType][] = [];
  let markers = new Map<string, string[]>();
  let fields: GoField[] | undefined;
  for (const line of text.split("\n").map((it) => it.trim())) {
    const [, marker, value = ""] = /^\/\/ ?\+([\w:-]+)(?:=(.*))?$/.exec(line) ?? [];
    if (marker) markers.set(marker, [...(markers.get(marker) ?? []), value]);
    if (line === "" || line.startsWith("//")) continue;
    const [, name, body] = /^type (\w+) (?:= )?(struct ?\{\}?|[^\s{]+)(?: *\/\/.*)?$/.exec(line) ?? [];
    const [, type, tags] = /^(?:\w+ +)?(\S+) +`(.*)`/.exec(line) ?? [];
    if (name && body) {
      const own: GoField[] = [];
      types.push([name, { markers, imports, body: body.startsWith("struct") ? own : body }]);
      fields = body.endsWith("{") ? own : undefined;
    } else if (line === "}") fields = undefined;
    else if (type && tags) {
      const pairs = Array.from(tags.matchAll(/(\w+):"([^"]*)"/g), ([, key = "", tag = ""]) => [key, tag] as const);
      fields?.push({ type, tags: new Map(pairs), markers });
    }
    markers = new Map();
  }
  return types;
}
