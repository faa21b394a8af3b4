export const FLUX_KUSTOMIZATION = "Kustomization.kustomize.toolkit.fluxcd.io";
export const HELM_RELEASE = "HelmRelease.helm.toolkit.fluxcd.io";
export const GIT_REPOSITORY = "GitRepository.source.toolkit.fluxcd.io";
export const FLUX_INSTANCE = "FluxInstance.fluxcd.controlplane.io";
export const RESOURCE_SET = "ResourceSet.fluxcd.controlplane.io";
export const APPLICATION = "Application.argoproj.io";
export const APPLICATION_SET = "ApplicationSet.argoproj.io";

/** A kustomization with one of these is the input of an operator bundle, which OLM installs. */
export const OPERATOR_BUNDLE = "ClusterServiceVersion.operators.coreos.com";
