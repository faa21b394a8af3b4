import { homedir } from "node:os";
import { join } from "node:path";
import { child, isObject, type Json, listAt, stringAt } from "../../base/json.ts";
import { runProgram } from "../../system/program.ts";
import { readEntries } from "../../yaml/read.ts";
import { readSaved } from "../read.ts";

const DOCKER_HUB = /^(?:index\.|registry-1\.)?docker\.io$/;
const DOCKER_HUB_KEY = "https://index.docker.io/v1/";
const HELPER_SECONDS = 30;

export type Credentials =
  | { readonly basic: string }
  /** To be traded for a token. */
  | { readonly refreshToken: string }
  | { readonly token: string };

export function basic(username: string, password: string): { basic: string } {
  return { basic: `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}` };
}

/** What `helm repo add` stored for a repository. `isForAllHosts` is its `--pass-credentials`. */
export function repositoryCredentials(url: string): { basic: string; isForAllHosts: boolean } | undefined {
  const bare = (text = ""): string => text.replace(/\/+$/, "");
  const file = process.env.HELM_REPOSITORY_CONFIG || join(helmConfigHome(), "repositories.yaml");
  const entry = listAt(readSettings(file), "repositories").find(
    (other) => bare(stringAt(other, "url")) === bare(url) && stringAt(other, "username"),
  );
  if (!entry) return undefined;
  const isForAllHosts = child(entry, "pass_credentials_all") === true;
  return { ...basic(stringAt(entry, "username") ?? "", stringAt(entry, "password") ?? ""), isForAllHosts };
}

/** What `helm registry login` or else `docker login` stored for a registry. */
export function registryCredentials(host: string): Credentials | undefined {
  const files = [
    process.env.HELM_REGISTRY_CONFIG || join(helmConfigHome(), "registry", "config.json"),
    join(process.env.DOCKER_CONFIG || join(homedir(), ".docker"), "config.json"),
  ];
  for (const file of files) {
    const found = credentialsIn(readSettings(file), host);
    if (found) return found;
  }
  return undefined;
}

function credentialsIn(config: Json | undefined, host: string): Credentials | undefined {
  const isForHost = (key: string): boolean => {
    const other = key.replace(/^https?:\/\//, "").replace(/\/.*/, "");
    return other === host || (DOCKER_HUB.test(other) && DOCKER_HUB.test(host));
  };
  const entryIn = (section: Json | undefined): Json | undefined =>
    Object.entries(isObject(section) ? section : {}).find(([key]) => isForHost(key))?.[1];
  const helper = stringAt(entryIn(child(config, "credHelpers"))) ?? stringAt(config, "credsStore");
  const helped = helper && askHelper(helper, DOCKER_HUB.test(host) ? DOCKER_HUB_KEY : host);
  if (helped) return helped;
  const entry = entryIn(child(config, "auths"));
  const [token, refreshToken, auth, username] = ["registrytoken", "identitytoken", "auth", "username"].map((key) =>
    stringAt(entry, key),
  );
  if (token) return { token };
  if (refreshToken) return { refreshToken };
  if (auth) return { basic: `Basic ${auth}` };
  return username ? basic(username, stringAt(entry, "password") ?? "") : undefined;
}

/** A helper fails for a registry that it does not know, and a public chart needs none. */
function askHelper(helper: string, server: string): Credentials | undefined {
  const answer = runProgram(`docker-credential-${helper}`, ["get"], { input: server, seconds: HELPER_SECONDS });
  const found = "failure" in answer ? undefined : firstValue(answer.toString());
  const [username, secret] = [stringAt(found, "Username") ?? "", stringAt(found, "Secret")];
  if (!secret) return undefined;
  return username === "<token>" ? { refreshToken: secret } : basic(username, secret);
}

function helmConfigHome(): string {
  const { HELM_CONFIG_HOME, XDG_CONFIG_HOME, APPDATA } = process.env;
  const usual = process.platform === "darwin" ? join(homedir(), "Library", "Preferences") : join(homedir(), ".config");
  return HELM_CONFIG_HOME || join(XDG_CONFIG_HOME || (process.platform === "win32" && APPDATA) || usual, "helm");
}

function readSettings(file: string): Json | undefined {
  try {
    return firstValue(readSaved(file));
  } catch {
    return undefined;
  }
}

function firstValue(text: string): Json | undefined {
  const [entry] = readEntries(text);
  return entry?.value;
}
