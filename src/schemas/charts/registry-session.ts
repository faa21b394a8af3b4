import { UsageError } from "../../base/errors.ts";
import { type Json, stringAt } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";
import { type Answer, type Download, HttpRefusal, type RequestOptions } from "../../system/http.ts";
import { withoutCredentials } from "../../system/url.ts";
import { type Credentials, registryCredentials } from "./credentials.ts";

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$/;

/** Requests about one repository of a registry, which logs in when the registry asks. */
export class RegistrySession {
  private authorization?: string;
  private scheme = "https";
  private readonly credentials = once(() => registryCredentials(this.host));

  constructor(
    private readonly download: Download,
    private readonly host: string,
    private readonly path: string,
    private readonly isInsecure: boolean,
  ) {}

  async get(resource: string, options: RequestOptions = {}): Promise<Answer | undefined> {
    try {
      return await this.send(resource, options);
    } catch (error) {
      if (!isDenial(error)) throw error;
      let denial = error;
      // A login that has expired must not keep anyone from a public chart.
      for (const credentials of new Set([this.credentials(), undefined])) {
        try {
          const authorization = await this.logIn(error.challenge, credentials);
          if (authorization) return await this.send(resource, options, authorization);
        } catch (again) {
          if (!isDenial(again)) throw again;
          denial = again;
        }
      }
      const advice = this.credentials() ? "the stored login was refused" : "if it is private, log in";
      throw new UsageError(`${denial.message}; ${advice} (\`helm registry login ${this.host}\`)`);
    }
  }

  private async send(
    resource: string,
    options: RequestOptions,
    authorization = this.authorization,
  ): Promise<Answer | undefined> {
    const host = this.host.replace(/^(?:index\.)?docker\.io$/, "registry-1.docker.io");
    const { scheme } = this;
    try {
      const answer = await this.download(`${scheme}://${host}/v2/${this.path}/${resource}`, {
        ...options,
        authorization,
      });
      this.authorization = authorization;
      return answer;
    } catch (error) {
      const mayBePlain = scheme === "https" && (this.isInsecure || LOOPBACK.test(this.host));
      if (!mayBePlain || isDenial(error)) throw error;
      this.scheme = "http";
      return this.send(resource, options, authorization);
    }
  }

  private async logIn(challenge: string, credentials: Credentials | undefined): Promise<string | undefined> {
    if (credentials && "token" in credentials) return `Bearer ${credentials.token}`;
    const authorization = credentials && "basic" in credentials ? credentials.basic : undefined;
    const parameter = (name: string): string | undefined =>
      new RegExp(`\\b${name}=(?:"([^"]*)"|([^\\s,]+))`, "i").exec(challenge)?.slice(1).join("");
    const realm = /^bearer\b/i.test(challenge) ? parameter("realm") : undefined;
    if (!realm) return authorization;
    const url = URL.canParse(realm) ? new URL(realm) : undefined;
    if (!url || ![`${this.scheme}:`, "https:"].includes(url.protocol)) {
      throw new UsageError(`the registry wants a login at ${withoutCredentials(realm)}, which is not safe`);
    }
    const service = parameter("service");
    const asked = { ...(service && { service }), scope: `repository:${this.path}:pull` };
    const refresh = credentials && "refreshToken" in credentials ? credentials.refreshToken : undefined;
    const form = refresh
      ? new URLSearchParams({ ...asked, grant_type: "refresh_token", refresh_token: refresh, client_id: "kubevet" })
      : undefined;
    if (!form) for (const [name, value] of Object.entries(asked)) url.searchParams.set(name, value);
    const answer = await this.download(url.href, { authorization, form });
    const granted = answer && jsonIn(answer);
    const token = stringAt(granted, "token") || stringAt(granted, "access_token");
    return token && `Bearer ${token}`;
  }
}

function isDenial(error: unknown): error is HttpRefusal {
  return error instanceof HttpRefusal && (error.status === 401 || error.status === 403);
}

export function jsonIn({ body }: Answer): Json {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new UsageError("the registry's answer is not JSON");
  }
}
