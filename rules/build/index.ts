import kustomize from "./kustomize.ts";

export default [...kustomize];
