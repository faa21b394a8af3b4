import { describe } from "vitest";
import { configMap, flux, scenario } from "../support/repositories.ts";

const setting = (target: object) => ({ target, patch: '[{"op": "add", "path": "/data/a", "value": "1"}]' });
const own = (name: string) => configMap({ name, namespace: "shop" }, { b: "0" });

describe("a patch's target", () => {
  const overlays = (second: string) => ({
    "part/kustomization.yaml": { kind: "Component", patches: [setting({ name: "cache" })] },
    "a/kustomization.yaml": { resources: ["a.yaml"], components: ["../part"] },
    "a/a.yaml": own("web"),
    "b/kustomization.yaml": { resources: ["b.yaml"], components: ["../part"] },
    "b/b.yaml": own(second),
  });
  scenario("may match in one overlay only", overlays("cache"));
  scenario("which need not be given", overlays("cache"), [], "a/a.yaml a/kustomization.yaml part/kustomization.yaml");
  scenario("and is reported once when it matches in none", overlays("queue"), [
    "part/kustomization.yaml: warning patch-ignored",
  ]);
  scenario("may wait for a file that a tool fills", {
    "kustomization.yaml": { resources: ["a.yaml"], patches: [setting({ name: "cache" })] },
    "a.yaml": "# written by bootstrap\n",
  });
  const declared = (target: object) => ({
    "ks.yaml": flux("a", "./a", { patches: [setting(target)] }),
    "a/a.yaml": own("web"),
  });
  scenario("is reported in a Flux Kustomization", declared({ name: "cache" }), ["ks.yaml: warning patch-ignored"]);
  scenario("unless it is for whichever object has a label", declared({ labelSelector: "cache=true" }));
});

describe("two patches of one object", () => {
  const patched = (...changes: object[]) => ({
    "kustomization.yaml": { resources: ["a.yaml"], patches: changes.map((_, index) => ({ path: `${index}.yaml` })) },
    "a.yaml": own("web"),
    ...Object.fromEntries(changes.map((data, index) => [`${index}.yaml`, { ...own("web"), data }])),
  });
  scenario("may leave nothing of the first", patched({ b: "1" }, { b: "2" }), ["0.yaml: warning patch-ignored"]);
  scenario("or something", patched({ b: "1", c: "1" }, { b: "2" }));
});
