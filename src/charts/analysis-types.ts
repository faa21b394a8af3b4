import type { Json, JsonObject, Path } from "../base/json.ts";
import type { Link } from "./chart.ts";

/** A place in a chart's values. Null stands for every key or item. */
export type ValuesPath = readonly (string | null)[];

/** What templates read of a value. */
export interface Reads {
  readonly keys?: Readonly<Record<string, Reads>>;
  /** Of every key or item, whatever its name. */
  readonly each?: Reads;
  /** Anything beneath it may be read: it is passed on whole, or the analysis lost track of it. */
  readonly isOpen?: boolean;
  /** Whether it is empty matters, so even a key that nothing reads can change the output. */
  readonly isTested?: boolean;
}

export type Constant = string | number | boolean | null;

/** When a part of a template runs. Null when that is not known. */
export type Condition =
  | boolean
  | null
  | { readonly not: Condition }
  | { readonly all: readonly Condition[] }
  | { readonly at: ValuesPath; readonly is: "truthy" | "present" }
  | { readonly at: ValuesPath; readonly is: "equal" | "kind"; readonly to: Constant };

/**
 * How a value gets into the output. `yaml`: through `toYaml` or `toJson`. `plain` and `quoted`: printed as all of a
 * scalar. `text`: printed within a longer string. `verb`: by `printf "%s"`. `argument`: to a function of strings.
 */
export type Form = "yaml" | "plain" | "quoted" | "text" | "verb" | "argument";

/** A field. With an empty path the value is a whole object, and says itself what kind it is. */
export interface Target {
  readonly apiVersion: string;
  readonly kind: string;
  readonly path: Path;
  /** The indentation leaves two readings, and this is the one for a value of this shape. */
  readonly shape?: "list" | "map";
}

/** One use that a chart makes of a value. */
export interface Use {
  readonly from: ValuesPath;
  readonly form: Form;
  /** The field that it becomes, when that is known. */
  readonly to?: Target;
  /** Parts of it that the chart takes out or sets itself. */
  readonly except?: readonly ValuesPath[];
  /** Indexes into `conditions`. All must hold. */
  readonly when: readonly number[];
}

/** A chart or a subchart, without its templates. */
export interface Outline {
  readonly name: string;
  readonly defaults?: JsonObject;
  readonly schema?: Json;
  /** Its `from` starts at the values of the top chart. */
  readonly uses: readonly Use[];
  /** `chart` is absent for a dependency that is not at hand. */
  readonly subcharts: readonly { readonly link: Link; readonly chart?: Outline }[];
}

/** All that a check needs of a chart, as plain JSON. */
export interface ChartAnalysis {
  readonly chart: Outline;
  readonly version: string;
  readonly reads: Reads;
  /** Present when values pass through `tpl`: what is read by the named templates that only a value could include. */
  readonly includable?: Reads;
  readonly conditions: readonly Condition[];
  /** Why the templates could not be followed, so that everything is open. */
  readonly problem?: string;
}
