import type { RuleInfo } from "../src/api/index.ts";
import admission from "./admission/index.ts";
import build from "./build/index.ts";
import cel from "./cel/index.ts";
import charts from "./charts/index.ts";
import engine from "./engine/index.ts";
import gitops from "./gitops/index.ts";
import input from "./input/index.ts";
import keys from "./keys/index.ts";
import order from "./order/index.ts";
import packs from "./packs/index.ts";
import repository from "./repository/index.ts";
import runtime from "./runtime/index.ts";
import schema from "./schema/index.ts";
import access from "./server/access/index.ts";
import cluster from "./server/cluster/index.ts";
import config from "./server/config/index.ts";
import crd from "./server/crd/index.ts";
import meta from "./server/meta/index.ts";
import network from "./server/network/index.ts";
import pod from "./server/pod/index.ts";
import storage from "./server/storage/index.ts";
import workloads from "./server/workloads/index.ts";
import strings from "./strings/index.ts";
import traps from "./traps/index.ts";
import updates from "./updates/index.ts";

const rules: readonly RuleInfo[] = [
  ...build,
  ...cel,
  ...charts,
  ...engine,
  ...input,
  ...order,
  ...repository,
  ...schema,
  ...access,
  ...cluster,
  ...config,
  ...crd,
  ...meta,
  ...network,
  ...pod,
  ...storage,
  ...workloads,
  ...traps,
  ...gitops,
  ...updates,
  ...strings,
  ...keys,
  ...runtime,
  ...admission,
  ...packs,
];

export default rules;
