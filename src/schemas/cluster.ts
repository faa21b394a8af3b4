import { UsageError } from "../base/errors.ts";
import { type Json, listAt, stringAt } from "../base/json.ts";
import { outputOf } from "../system/program.ts";
import { type Contents, kindsOfCrds, type Warn } from "./contents.ts";
import { builtinFilesFrom } from "./openapi.ts";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
/** A provider's CRDs can add up to more than one string holds. */
const PAGE_SIZE = 50;

/** A cluster's CRDs and built-in kinds. It only reads, through the user's kubectl and so with their credentials. */
export async function readCluster(context: string | undefined, warn: Warn): Promise<Contents> {
  const options = ["--request-timeout=60s", ...(context === undefined ? [] : [`--context=${context}`])];
  const get = async (path: string): Promise<Json> => {
    const purpose = `read ${path.split("?")[0]} from the cluster`;
    const text = outputOf("kubectl", ["get", `--raw=${path}`, ...options], purpose).toString();
    try {
      return JSON.parse(text);
    } catch {
      throw new UsageError(`kubectl failed to ${purpose}: the answer is not JSON`);
    }
  };
  const minor = /^v1\.(\d+)/.exec(stringAt(await get("/version"), "gitVersion") ?? "")?.[1];
  if (!minor) throw new UsageError("the cluster does not say which version of Kubernetes it runs");
  const crds: { crd: Json; from: string }[] = [];
  let next = "";
  do {
    const page = await get(`${CRDS}?limit=${PAGE_SIZE}&continue=${encodeURIComponent(next)}`);
    for (const crd of listAt(page, "items")) crds.push({ crd, from: "the cluster" });
    next = stringAt(page, "metadata", "continue") ?? "";
  } while (next);
  return { ...kindsOfCrds(crds, warn), builtin: { minor: Number(minor), files: await builtinFilesFrom(get) } };
}
