export const APPLIERS = ["kubectl-apply", "kubectl-server-side", "kubectl-create", "helm", "flux", "argocd"] as const;
export type ApplierName = (typeof APPLIERS)[number];
