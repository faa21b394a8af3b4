import type { Service, ServicePort } from "../../schemas/types.d.ts";
import {
  defineCollector,
  type Field,
  type Labels,
  labelsOf,
  mapSelector,
  type Requirement,
  type Selector,
} from "../../src/api/index.ts";
import { POD_NAME_LABEL } from "./pods.ts";

/** A name may be an unknown value. */
export interface PortFact {
  readonly name?: string;
  /** Absent when it or the protocol is unknown. */
  readonly target?: string | number;
  readonly protocol?: string;
}

export interface ServiceFact {
  readonly labels: Labels;
  /** Absent when the Service selects no pods, or it is unknown which. */
  readonly selector?: Selector;
  /** Absent when unknown. */
  readonly ports?: readonly PortFact[];
  /** It is sure to get a cluster IP, and so to be written into the environment of pods. */
  readonly linked: boolean;
}

export function hasClusterIp(service: Field<Service>): boolean {
  const spec = service.at("spec");
  const type = spec.at("type");
  const addresses = [spec.at("clusterIP"), ...spec.at("clusterIPs").items()];
  return !type.unknown && type.value !== "ExternalName" && addresses.every((ip) => !ip.unknown && ip.value !== "None");
}

export const serviceFacts = defineCollector<ServiceFact, Service>({
  id: "services",
  kinds: ["Service"],
  collect(service) {
    const spec = service.at("spec");
    const ports = spec.at("ports");
    const selects = spec.at("selector").filled && spec.at("type").value !== "ExternalName";
    return {
      labels: labelsOf(service.at("metadata").at("labels").raw),
      selector: selects ? mapSelector(spec.at("selector").raw)?.map(forAnyOrdinal) : undefined,
      ports: ports.unknown ? undefined : ports.items().map(portOf),
      linked: hasClusterIp(service),
    };
  },
});

function forAnyOrdinal(wanted: Requirement): Requirement {
  if (wanted.key !== POD_NAME_LABEL) return wanted;
  return { key: wanted.key, values: wanted.values?.map((name) => name.replace(/-\d+$/, "-*")) };
}

function portOf(port: Field<ServicePort>): PortFact {
  const name = port.at("name").raw;
  const protocol = port.at("protocol").orIfEmpty("TCP").value;
  const target = port.at("targetPort").empty ? port.at("port").value : port.at("targetPort").value;
  const isUsable = protocol !== undefined && typeof target !== "bigint";
  return { name: typeof name === "string" ? name : undefined, target: isUsable ? target : undefined, protocol };
}
