import { BlockList, isIP } from "node:net";
import { UsageError } from "../base/errors.ts";

function variable(name: string): string | undefined {
  return process.env[name] || process.env[name.toUpperCase()] || undefined;
}

/** The proxy that the environment names for a URL, by the conventions that curl and kubectl share. */
export function proxyFor(url: URL): URL | undefined {
  const name = url.protocol === "https:" ? "https_proxy" : "http_proxy";
  const given = variable(name) ?? variable("all_proxy");
  const exceptions = (variable("no_proxy") ?? "").toLowerCase().split(/[\s,]+/);
  if (!given || exceptions.some((exception) => excepts(exception, url))) return undefined;
  const text = given.includes("://") ? given : `http://${given}`;
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new UsageError(`${(variable(name) ? name : "all_proxy").toUpperCase()} must be an http:// or https:// URL`);
}

function excepts(exception: string, url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (exception === "*" || exception === host) return true;
  if (exception.includes("/")) return inNetwork(host, exception);
  const [, domain, port] = /^(?:\*?\.)?\[?(.+?)\]?(?::(\d+))?$/.exec(exception) ?? [];
  if (!domain || (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80")))) return false;
  return host === domain || (!isIP(host) && host.endsWith(`.${domain}`));
}

function inNetwork(host: string, network: string): boolean {
  const [address = "", bits = ""] = network.split("/");
  const version = isIP(host);
  if (!version || isIP(address) !== version || !/^\d+$/.test(bits) || Number(bits) > (version === 4 ? 32 : 128)) {
    return false;
  }
  const family = version === 4 ? "ipv4" : "ipv6";
  const list = new BlockList();
  list.addSubnet(address, Number(bits), family);
  return list.check(host, family);
}
