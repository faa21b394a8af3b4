import {
  child,
  isUnknown,
  type Json,
  type JsonObject,
  listAt,
  type Path,
  stringAt,
  valueAt,
} from "../../src/api/index.ts";
import { type Amount, type Amounts, added, amountsOf, largest } from "./amounts.ts";

export const SIDES = ["requests", "limits"] as const;
export type Side = (typeof SIDES)[number];
export type Requirements = Readonly<Record<Side, Amounts>>;

export interface Container extends Requirements {
  readonly name: string;
  readonly path: Path;
  readonly role: "main" | "init" | "sidecar";
}

export interface PodResources {
  readonly path: Path;
  /** Init containers first, in their order. */
  readonly containers: readonly Container[];
  /** `spec.resources`, which stands in for the containers' sum. */
  readonly own: Requirements;
  readonly overhead: Amounts;
}

const CONTAINER_LISTS = ["initContainers", "containers"];
const POD_LEVEL_SINCE = 34;

function picked(object: Json | undefined, keys: readonly string[]): JsonObject {
  return Object.fromEntries(
    keys.flatMap((key) => (child(object, key) === undefined ? [] : [[key, child(object, key) ?? null]])),
  );
}

/** The parts of a pod's spec that have to do with resources. Undefined when whole containers or lists are not known. */
export function resourceSketch(spec: Json | undefined, minor: number): JsonObject | undefined {
  const containers = CONTAINER_LISTS.flatMap((key) => listAt(spec, key));
  const parts = [spec, ...containers].flatMap((owner) => {
    const resources = child(owner, "resources");
    const lists = SIDES.map((side) => child(resources, side));
    return [owner, resources, ...lists, ...lists.flatMap((list) => Object.keys(list ?? {}))];
  });
  const others = [
    ...CONTAINER_LISTS.map((key) => child(spec, key)),
    ...containers.map((one) => child(one, "restartPolicy")),
  ];
  if (containers.length === 0 || [...parts, ...others].some(isUnknown)) return undefined;
  const lists = CONTAINER_LISTS.filter((key) => child(spec, key)).map((key) => [
    key,
    listAt(spec, key).map((one) => picked(one, ["name", "resources", "restartPolicy"])),
  ]);
  return {
    ...picked(spec, minor >= POD_LEVEL_SINCE ? ["overhead", "resources"] : ["overhead"]),
    ...Object.fromEntries(lists),
  };
}

function requirementsOf(owner: Json, path: Path): Record<Side, Map<string, Amount>> {
  const read = (side: Side): Map<string, Amount> =>
    amountsOf(valueAt(owner, ["resources", side]), [...path, "resources", side]);
  return { requests: read("requests"), limits: read("limits") };
}

/** With the requests that the server copies from limits, which it does before any LimitRange is asked. */
export function readPod(sketch: JsonObject, path: Path): PodResources {
  const containers = CONTAINER_LISTS.flatMap((key) =>
    listAt(sketch, key).map((one, index): Container => {
      const own = [...path, key, index];
      const { requests, limits } = requirementsOf(one, own);
      const role = key === "containers" ? "main" : child(one, "restartPolicy") === "Always" ? "sidecar" : "init";
      return {
        name: stringAt(one, "name") ?? "",
        path: own,
        role,
        limits,
        requests: new Map([...limits, ...requests]),
      };
    }),
  );
  const { requests, limits } = requirementsOf(sketch, path);
  const summed =
    limits.size > 0 ? [...sumOf(containers, "requests")].filter(([name]) => name === "cpu" || name === "memory") : [];
  const own = { limits, requests: new Map([...limits, ...summed, ...requests]) };
  return { path, containers, own, overhead: amountsOf(sketch.overhead, [...path, "overhead"]) };
}

/** The most that runs at once: the containers with all sidecars, or one init container with the sidecars before it. */
export function sumOf(containers: readonly Container[], side: Side): Amounts {
  let running: Amounts = new Map();
  let peak: Amounts = new Map();
  for (const container of containers) {
    const together = added(running, container[side]);
    if (container.role === "init") peak = largest(peak, together);
    else running = together;
  }
  return largest(running, peak);
}

export function totalOf({ containers, own }: PodResources, side: Side): Amounts {
  return new Map([...sumOf(containers, side), ...own[side]]);
}

export function hasOwnResources({ own }: PodResources): boolean {
  return own.requests.size + own.limits.size > 0;
}
