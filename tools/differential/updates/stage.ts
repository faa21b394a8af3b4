import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { grouped } from "../../../src/base/indexing.ts";
import { type Json, type JsonObject, stringAt, stringify, valueAt } from "../../../src/base/json.ts";
import type { KindSchema } from "../../../src/model/schema.ts";
import type { ApiServer } from "../../cluster.ts";
import { withValue } from "../places.ts";
import { type Judge, messageIn, type Verdict } from "../server.ts";
import type { Pair } from "./edits.ts";

export const UPDATERS = ["kubectl-apply", "kubectl-server-side"] as const;
export type Updater = (typeof UPDATERS)[number];

const APPLY = "application/apply-patch+yaml";
const MERGE = "application/merge-patch+json";
const LAST_APPLIED = ["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"];
/** kubectl slows itself down after 300 requests. */
const FILES_AT_ONCE = 140;
const MOST_ROUNDS = 30;
const LOCAL_ANSWER =
  /already allocated|failed to allocate|not in the valid range|when serviceAccountName is not set|admin access to devices|only dynamically provisioned|already marked as default/;

/** A pair whose first object is in the cluster. */
interface Staged {
  readonly index: number;
  readonly url: string;
  readonly after: JsonObject;
}

/** Stores the first object of each pair, and tries the second as a dry run: server-side by a request, else by kubectl. */
export class Stage {
  private places = 0;

  constructor(
    private readonly server: ApiServer,
    private readonly judge: Judge,
  ) {}

  /** `between` runs when the objects are stored. A pair whose first object cannot be stored is `local`. */
  async verdicts(pairs: readonly Pair[], applier: Updater, between?: () => Promise<void>): Promise<Verdict[]> {
    const verdicts = pairs.map((): Verdict => ({ is: "local" }));
    let waiting = [...grouped(pairs.entries(), ([, { before }]) => before).values()];
    // Services that ask for one address take turns.
    for (let round = 0; round < MOST_ROUNDS && waiting.length > 0; round++) {
      const [staged, later]: [Staged[], typeof waiting] = [[], []];
      for (const group of waiting) {
        const [[, { before, seed }] = [0, pairs[0] as Pair]] = group;
        const move = this.mover(seed.kind);
        const url = await this.judge.urlOf(move(before), seed.kind);
        const refusal = await this.store(move(before), url, applier);
        if (!refusal) staged.push(...group.map(([index, { after }]) => ({ index, url, after: move(after) })));
        else if (/already (?:allocated|exists)/.test(refusal)) later.push(group);
      }
      await between?.();
      const refusals = await (applier === "kubectl-apply" ? this.clientSide(staged) : this.serverSide(staged));
      for (const { index } of staged) verdicts[index] = verdictOf(refusals.get(index));
      const inTheWay = staged.filter(({ url }) => /\/(?:services|ipaddresses|apiservices|priorityclasses)\//.test(url));
      for (const url of new Set(inTheWay.map((one) => one.url))) await this.server.send("DELETE", url);
      waiting = later;
    }
    return verdicts;
  }

  /** Gives an object a namespace or a name that no other has, where its kind leaves that free. */
  private mover({ namespaced, kind }: KindSchema): (object: JsonObject) => JsonObject {
    const place = `p${this.places++}`;
    const isFixed = ["APIService", "IPAddress", "CustomResourceDefinition"].includes(kind);
    if (kind === "Event")
      return (object) => set(set(object, ["metadata", "name"], place), ["metadata", "namespace"], "default");
    return (object) => (isFixed ? object : set(object, ["metadata", namespaced ? "namespace" : "name"], place));
  }

  private async store(object: JsonObject, url: string, applier: Updater): Promise<string | undefined> {
    const { send } = this.server;
    if ((await send("GET", url)).status === 200) return "already exists";
    // kubectl asks for strict validation, so an object with an unknown field never gets to be updated.
    const collection = url.replace(/\/[^/]*$/, "?fieldValidation=Strict");
    const { status, body } = await (applier === "kubectl-apply"
      ? send("POST", collection, stringify(set(object, LAST_APPLIED, `${stringify(object)}\n`)))
      : send("PATCH", `${url}?fieldManager=kubectl`, stringify(object), APPLY));
    if (status >= 300) return messageIn(body);
    if (object.kind === "PersistentVolumeClaim") await this.bind(JSON.parse(body) as JsonObject, url);
    return undefined;
  }

  /** There are no controllers to do it. */
  private async bind(claim: JsonObject, url: string): Promise<void> {
    const volumeName = stringAt(claim, "spec", "volumeName") ?? "provisioned";
    const status = {
      phase: "Bound",
      capacity: valueAt(claim, ["spec", "resources", "requests"]),
      currentVolumeAttributesClassName: stringAt(claim, "spec", "volumeAttributesClassName") || undefined,
    };
    await this.server.send("PATCH", url, stringify({ spec: { volumeName } }), MERGE);
    await this.server.send("PATCH", `${url}/status`, stringify({ status }), MERGE);
  }

  private async serverSide(staged: readonly Staged[]): Promise<Map<number, string>> {
    const refusals = new Map<number, string>();
    for (const { index, url, after } of staged) {
      const { status, body } = await this.server.send(
        "PATCH",
        `${url}?fieldManager=kubectl&dryRun=All`,
        stringify(after),
        APPLY,
      );
      if (status >= 300) refusals.set(index, messageIn(body));
    }
    return refusals;
  }

  private async clientSide(staged: readonly Staged[]): Promise<Map<number, string>> {
    const refusals = new Map<number, string>();
    for (let start = 0; start < staged.length; start += FILES_AT_ONCE) {
      const folder = mkdtempSync(join(tmpdir(), "kubevet-updates-"));
      for (const { index, after } of staged.slice(start, start + FILES_AT_ONCE)) {
        writeFileSync(join(folder, `case-${index}.json`), stringify(after));
      }
      // Of a lone error, kubectl does not name the file.
      writeFileSync(join(folder, "refused.json"), '{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "_"}}');
      const flags = [
        "--dry-run=server",
        "--validate=false",
        "--openapi-patch=false",
        `--cache-dir=${this.server.kubeconfig}.cache`,
      ];
      const args = ["--kubeconfig", this.server.kubeconfig, "apply", ...flags, "-f", "."];
      const run = spawnSync("kubectl", args, { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 });
      rmSync(folder, { recursive: true });
      if (!run.stderr?.includes('Service "_"')) throw new Error(`kubectl failed: ${run.error?.message ?? run.stderr}`);
      for (const [, index, message = ""] of run.stderr.matchAll(/"case-(\d+)\.json": (.*)/g))
        refusals.set(Number(index), message);
    }
    return refusals;
  }
}

function set(object: JsonObject, path: readonly string[], value: Json): JsonObject {
  return withValue(object, path, value) as JsonObject;
}

function verdictOf(refusal: string | undefined): Verdict {
  if (refusal === undefined) return { is: "stored", dropped: [] };
  return LOCAL_ANSWER.test(refusal) ? { is: "local" } : { is: "rejected", message: refusal };
}
