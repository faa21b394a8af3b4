import type { Container, ContainerPort } from "../../../schemas/types.d.ts";
import { type Checks, type Field, portName } from "../../../src/api/index.ts";
import { PROTOCOLS } from "../network/addresses.ts";
import type { PodScope } from "./scope.ts";

export function checkPorts(ports: Field<ContainerPort>[], check: Checks): void {
  for (const port of ports) {
    check.formatIfSet(port.at("name"), portName);
    check.given(port.at("containerPort"));
    check.range(port.at("containerPort"), 1, 65535);
    if (port.at("hostPort").filled) check.range(port.at("hostPort"), 1, 65535);
    check.oneOfIfSet(port.at("protocol"), PROTOCOLS);
  }
  check.unique(ports.map((port) => port.at("name")).filter((name) => name.filled));
}

export function checkHostPorts(pod: PodScope, check: Checks): void {
  const containers = pod.spec.at("containers").items();
  if (pod.spec.at("hostNetwork").value) {
    for (const port of containers.flatMap((container) => container.at("ports").items())) checkSamePort(port, check);
  }
  checkClashes(containers, pod, check);
  // Init containers run one at a time.
  for (const container of pod.spec.at("initContainers").items()) checkClashes([container], pod, check);
}

function checkSamePort(port: Field<ContainerPort>, check: Checks): void {
  const [host, own] = [port.at("hostPort"), port.at("containerPort")];
  if (!host.value || !own.value || host.value === own.value) return;
  check.invalid(
    host,
    `\`hostPort\` is ${host.value}, and must equal \`containerPort\` (${own.value}) with \`hostNetwork\``,
  );
}

function checkClashes(containers: Field<Container>[], pod: PodScope, check: Checks): void {
  // On the host's network, a Pod's host port defaults to its container port.
  const implicit = pod.isPod && pod.spec.at("hostNetwork").value;
  const bindings = new Map<Field<number>, string>();
  for (const port of containers.flatMap((container) => container.at("ports").items())) {
    const number = port.at(implicit && port.at("hostPort").empty ? "containerPort" : "hostPort");
    if (!number.filled) continue;
    const address = port.at("hostIP").or("").value;
    const protocol = port.at("protocol").orIfEmpty("TCP").value;
    if (address === undefined || protocol === undefined) continue;
    bindings.set(number, `${address && `${address}:`}${number.value}/${protocol}`);
  }
  check.unique([...bindings.keys()], (number) => bindings.get(number));
}
