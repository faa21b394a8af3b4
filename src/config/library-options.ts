import { UsageError } from "../base/errors.ts";
import { didYouMean } from "../base/spelling.ts";
import { listed, quoted } from "../base/text.ts";
import { APPLIERS } from "../model/applier.ts";
import type { CheckOptions } from "../model/options.ts";

interface Shape {
  readonly name: string;
  readonly fits: (value: unknown) => boolean;
}

const isText = (value: unknown): boolean => typeof value === "string";
const isRecord = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !(Symbol.iterator in value);

const TEXT: Shape = { name: "a string", fits: isText };
const TEXTS: Shape = { name: "an array of strings", fits: (value) => Array.isArray(value) && value.every(isText) };
const SWITCH: Shape = { name: "true or false", fits: (value) => typeof value === "boolean" };
const FILE: Shape = { name: "a path or false", fits: (value) => value === false || isText(value) };

const SHAPES: Readonly<Record<keyof CheckOptions, Shape>> = {
  cwd: TEXT,
  kubernetesVersion: TEXT,
  crds: TEXTS,
  schemaLocations: TEXTS,
  values: TEXTS,
  applier: { name: listed(APPLIERS), fits: (value) => APPLIERS.some((applier) => applier === value) },
  freshCluster: SWITCH,
  requireSchemas: SWITCH,
  literal: SWITCH,
  render: SWITCH,
  renderRemote: SWITCH,
  against: TEXT,
  tryAgainst: TEXT,
  deleted: SWITCH,
  allowDeletion: TEXTS,
  untrusted: SWITCH,
  cache: SWITCH,
  config: FILE,
  baseline: FILE,
  contents: { name: "an object of strings", fits: (value) => isRecord(value) && Object.values(value).every(isText) },
};

/** Plain JavaScript has no compiler to refuse a misspelled option, which would leave something unchecked in silence. */
export function refuseBadArguments(paths: unknown, options: unknown): void {
  if (!TEXTS.fits(paths)) throw new UsageError(`the paths must be ${TEXTS.name}`);
  if (!isRecord(options)) throw new UsageError("the options must be an object");
  const shapes = new Map(Object.entries(SHAPES));
  for (const [name, value] of Object.entries(options)) {
    const shape = shapes.get(name);
    if (!shape) throw new UsageError(`there is no option ${quoted(name)}${didYouMean(name, [...shapes.keys()])}`);
    if (value !== undefined && !shape.fits(value)) throw new UsageError(`${quoted(name)} must be ${shape.name}`);
  }
}
