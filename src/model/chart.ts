import type { Json } from "../base/json.ts";
import type { KindName, KindSchema } from "./schema.ts";

/** A chart in a chart repository or an OCI registry, as a release asks for it. */
export interface ChartPin {
  /** `https://charts.example` or `oci://registry.example/charts`: without the chart's name. */
  readonly repository: string;
  readonly name: string;
  /** A version or a range. With no version, tag or digest, the newest is meant. */
  readonly version?: string;
  /** An OCI tag, taken as it is written. */
  readonly tag?: string;
  /** Of the OCI manifest. It wins over the rest. */
  readonly digest?: string;
  /** A pattern that the tags must match before the range is tried. */
  readonly semverFilter?: string;
  /** The registry speaks plain HTTP. */
  readonly isInsecure?: boolean;
}

/** By path from the chart's top: `Chart.yaml`, `charts/db/templates/a.yaml`. Packed subcharts are unpacked. */
export type ChartFiles = ReadonlyMap<string, Uint8Array>;

export interface PulledChart {
  readonly name: string;
  readonly version: string;
  /** Of its archive. */
  readonly digest: string;
  /** What `analyseChart` made of it. */
  readonly analysis: Json;
  /** The kinds that its CRDs define. */
  readonly kinds: readonly (KindName & CrdSupply)[];
  schemaOf(name: KindName): KindSchema | undefined;
}

/** How a chart comes to install a CRD. */
export interface CrdSupply {
  /** It lies in `crds/`. */
  readonly isEarly: boolean;
  /** Of each of these lists, one switch must be on. */
  readonly needs: readonly (readonly Switch[])[];
  /** It also rests on something that was not understood. */
  readonly isDoubtful: boolean;
}

/** A value that turns part of a chart on. */
export interface Switch {
  readonly path: readonly string[];
  /** By default. */
  readonly isOn: boolean;
}

export interface PulledCharts {
  readonly isEmpty: boolean;
  /** Nothing when the lock or the store lacks this very pin, as after its version has moved. */
  find(pin: ChartPin): PulledChart | undefined;
  files(pin: ChartPin): ChartFiles | undefined;
}
