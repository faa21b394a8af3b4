import { expect, test } from "vitest";
import { startApiServer } from "../../tools/cluster.ts";
import { GATES_OF_1_36, LATER_CASES } from "../support/later-versions.ts";

const RESOURCES: Record<string, string> = { Ingress: "ingresses", NetworkPolicy: "networkpolicies" };

test("a 1.34 server with the gates of 1.36 on gives the verdicts that kubevet is held to", async () => {
  const server = await startApiServer({
    flags: { "feature-gates": GATES_OF_1_36.map((gate) => `${gate}=true`).join() },
  });
  try {
    const wrong: string[] = [];
    for (const [name, object, isStored] of LATER_CASES) {
      const { apiVersion, kind } = object as { apiVersion: string; kind: string };
      const group = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
      const url = `${group}/namespaces/default/${RESOURCES[kind] ?? `${kind.toLowerCase()}s`}?dryRun=All`;
      const { status, body } = await server.send("POST", url, JSON.stringify(object));
      if (status !== (isStored ? 201 : 422)) wrong.push(`${name}: ${body.slice(0, 300)}`);
    }
    expect(wrong).toEqual([]);
  } finally {
    server.stop();
  }
});
