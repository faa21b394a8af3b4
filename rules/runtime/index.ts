import amountInWrongUnit from "./amount-in-wrong-unit.ts";
import certificateNeverRequested from "./certificate-never-requested.ts";
import claimSelectorUnmet from "./claim-selector-unmet.ts";
import commandNotSplit from "./command-not-split.ts";
import nginxPathType from "./nginx-path-type.ts";
import nonRootAsRoot from "./non-root-as-root.ts";
import policyRulesIgnored from "./policy-rules-ignored.ts";
import probeOfLoopback from "./probe-of-loopback.ts";
import subPathNotProjected from "./sub-path-not-projected.ts";
import unknownCapability from "./unknown-capability.ts";

export default [
  amountInWrongUnit,
  certificateNeverRequested,
  claimSelectorUnmet,
  commandNotSplit,
  nginxPathType,
  nonRootAsRoot,
  policyRulesIgnored,
  probeOfLoopback,
  subPathNotProjected,
  unknownCapability,
];
