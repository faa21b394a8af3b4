// Objects whose fate changes with the feature gates that 1.35 and 1.36 turn on.
const app = { name: "app", image: "app:1" };
const pod = (spec: object, container: object = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web" },
  spec: { containers: [{ ...app, ...container }], ...spec },
});
const service = (name: string, spec: object = {}) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name },
  spec: { ports: [{ port: 80 }], ...spec },
});
const network = (kind: string, spec: object) => ({
  apiVersion: "networking.k8s.io/v1",
  kind,
  metadata: { name: "web" },
  spec,
});
const allowing = (ipBlock: object) => network("NetworkPolicy", { podSelector: {}, ingress: [{ from: [{ ipBlock }] }] });
const rule = { action: "Restart", exitCodes: { operator: "In", values: [42] } };
const ruled = (change: object) => pod({}, { restartPolicy: "Never", restartPolicyRules: [{ ...rule, ...change }] });
const scratch = { volumes: [{ name: "v", emptyDir: {} }] };
const fromFile = (change: object, spec: object = scratch, more: object = {}) =>
  pod(spec, {
    env: [{ name: "A", valueFrom: { fileKeyRef: { volumeName: "v", path: "a.env", key: "A", ...change }, ...more } }],
  });
const withImage = (volume: object, mount: object = {}) =>
  pod({ volumes: [{ name: "v", ...volume }] }, { volumeMounts: [{ name: "v", mountPath: "/v", ...mount }] });
const tolerating = (tolerance: string) => ({
  apiVersion: "autoscaling/v2",
  kind: "HorizontalPodAutoscaler",
  metadata: { name: "web" },
  spec: {
    maxReplicas: 2,
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
    behavior: { scaleUp: { tolerance } },
  },
});

export const GATES_OF_1_36 = [
  "ContainerRestartRules",
  "EnvFiles",
  "HostnameOverride",
  "ImageVolume",
  "HPAConfigurableTolerance",
  "RelaxedServiceNameValidation",
  "StrictIPCIDRValidation",
];

/** With whether a server that has those gates on stores the object. */
export const LATER_CASES: [string, object, boolean][] = [
  ["a Service named 3d", service("3d"), true],
  ["a Service with a dot", service("a.b"), false],
  ["an Ingress to 3d", network("Ingress", { defaultBackend: { service: { name: "3d", port: { number: 80 } } } }), true],
  ["an external IP", service("web", { externalIPs: ["192.0.2.1"] }), true],
  ["a leading zero", service("web", { externalIPs: ["192.0.2.01"] }), false],
  ["a cluster IP with a leading zero", service("web", { clusterIP: "10.0.0.010" }), false],
  ["a mapped address", pod({ hostAliases: [{ ip: "::ffff:192.0.2.1", hostnames: ["a"] }] }), false],
  ["a name server with a leading zero", pod({ dnsConfig: { nameservers: ["08.8.8.8"] } }), false],
  ["a range", allowing({ cidr: "192.0.2.0/24" }), true],
  ["a range with host bits", allowing({ cidr: "192.0.2.1/24" }), false],
  ["an exception with host bits", allowing({ cidr: "192.0.0.0/16", except: ["192.0.2.1/24"] }), false],
  [
    "a source range with host bits",
    service("web", { type: "LoadBalancer", loadBalancerSourceRanges: ["192.0.2.1/24"] }),
    false,
  ],
  ["a container's own policy", pod({}, { restartPolicy: "OnFailure" }), true],
  ["an unknown policy", pod({}, { restartPolicy: "Sometimes" }), false],
  ["an init container's policy", pod({ initContainers: [{ ...app, name: "init", restartPolicy: "Never" }] }), true],
  ["a restart rule", ruled({}), true],
  ["a rule with no policy", pod({}, { restartPolicyRules: [rule] }), false],
  ["a rule with an unknown action", ruled({ action: "Stop" }), false],
  ["a rule with no exit codes", ruled({ exitCodes: undefined }), false],
  ["a rule with an unknown operator", ruled({ exitCodes: { operator: "Is", values: [1] } }), false],
  ["a variable from a file", fromFile({}), true],
  ["a file above the volume", fromFile({ path: "../a.env" }), false],
  ["a file with no key", fromFile({ key: "" }), false],
  ["a file of no volume", fromFile({ volumeName: "w" }), false],
  ["a file of a ConfigMap's volume", fromFile({}, { volumes: [{ name: "v", configMap: { name: "a" } }] }), false],
  ["a file and a field", fromFile({}, scratch, { fieldRef: { fieldPath: "metadata.name" } }), false],
  ["a hostname", pod({ hostnameOverride: "a.example" }), true],
  ["a long hostname", pod({ hostnameOverride: `${"a".repeat(60)}.example` }), false],
  ["a hostname in capitals", pod({ hostnameOverride: "A" }), false],
  ["a hostname on the host's network", pod({ hostnameOverride: "a", hostNetwork: true }), false],
  ["two hostnames", pod({ hostnameOverride: "a", setHostnameAsFQDN: true }), false],
  ["an image volume", withImage({ image: { reference: "data:1" } }, { subPath: "a" }), true],
  ["an image volume with no image", withImage({ image: { pullPolicy: "Always" } }), false],
  ["an unknown pull policy", withImage({ image: { reference: "data:1", pullPolicy: "Often" } }), false],
  ["an image and another source", withImage({ image: { reference: "data:1" }, emptyDir: {} }), false],
  ["a tolerance", tolerating("0.05"), true],
  ["a negative tolerance", tolerating("-0.05"), false],
];
