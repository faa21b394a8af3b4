import { parseCidr, parseGoDuration, parseIp } from "../../src/api/index.ts";
import { type Family, goBoolean, integer, listOf, matching, oneOf, satisfying } from "./family.ts";

const NGINX_SWITCHES = `auth-always-set-cookie auth-keepalive-share-vars auth-tls-pass-certificate-to-upstream canary
  cors-allow-credentials disable-proxy-intercept-errors enable-access-log enable-cors enable-global-auth
  enable-modsecurity enable-opentelemetry enable-owasp-core-rules enable-rewrite-log force-ssl-redirect
  from-to-www-redirect http2-push-preload opentelemetry-trust-incoming-span preserve-trailing-slash relative-redirects
  service-upstream session-cookie-change-on-failure session-cookie-conditional-samesite-none session-cookie-secure
  ssl-passthrough ssl-prefer-server-ciphers ssl-redirect upstream-hash-by-subset use-port-in-redirects use-regex`;
const NGINX_NUMBERS = `auth-keepalive auth-keepalive-requests auth-keepalive-timeout auth-tls-verify-depth canary-weight
  canary-weight-total cors-max-age limit-burst-multiplier limit-connections limit-rate limit-rate-after limit-rpm limit-rps
  permanent-redirect-code proxy-buffers-number proxy-connect-timeout proxy-next-upstream-timeout proxy-next-upstream-tries
  proxy-read-timeout proxy-send-timeout proxy-ssl-verify-depth temporal-redirect-code upstream-hash-by-subset-size`;
const NGINX_SIZES =
  "client-body-buffer-size proxy-body-size proxy-buffer-size proxy-busy-buffers-size proxy-max-temp-file-size";
const NGINX_RANGES =
  "allowlist-source-range denylist-source-range limit-allowlist limit-whitelist whitelist-source-range";
const NGINX_ON_OFF =
  "mirror-request-body proxy-buffering proxy-request-buffering proxy-ssl-server-name proxy-ssl-verify";
const NGINX_OTHERS = `affinity affinity-canary-behavior affinity-mode app-root auth-cache-duration auth-cache-key auth-method
  auth-proxy-set-headers auth-realm auth-request-redirect auth-response-headers auth-secret auth-secret-type auth-signin
  auth-signin-redirect-param auth-snippet auth-tls-error-page auth-tls-match-cn auth-tls-secret auth-tls-verify-client
  auth-type auth-url backend-protocol canary-by-cookie canary-by-header canary-by-header-pattern canary-by-header-value
  configuration-snippet connection-proxy-header cors-allow-headers cors-allow-methods cors-allow-origin cors-expose-headers
  custom-headers custom-http-errors default-backend enable-opentracing fastcgi-index fastcgi-params-configmap load-balance
  mirror-host mirror-target modsecurity-snippet modsecurity-transaction-id opentelemetry-operation-name permanent-redirect
  proxy-cookie-domain proxy-cookie-path proxy-http-version proxy-next-upstream proxy-redirect-from proxy-redirect-to
  proxy-ssl-ciphers proxy-ssl-name proxy-ssl-protocols proxy-ssl-secret rewrite-target satisfy server-alias server-snippet
  session-cookie-domain session-cookie-expires session-cookie-max-age session-cookie-name session-cookie-path
  session-cookie-samesite ssl-ciphers stream-snippet temporal-redirect upstream-hash-by upstream-vhost x-forwarded-prefix`;

const isIp = (text: string): boolean => parseIp(text, "loose") !== undefined;
const ips = listOf(satisfying(isIp, "an IP address"));
const duration = satisfying((text) => parseGoDuration(text) !== undefined, "a duration in units up to hours");

/** What gives a service its route, its certificate, its name and its address. */
export const INGRESS_KEYS: readonly Family[] = [
  {
    reader: "ingress-nginx",
    domains: ["nginx.ingress.kubernetes.io"],
    annotations: [NGINX_SWITCHES, NGINX_NUMBERS, NGINX_SIZES, NGINX_RANGES, NGINX_ON_OFF, NGINX_OTHERS].join(" "),
    values: {
      [NGINX_SWITCHES]: goBoolean,
      [NGINX_NUMBERS]: integer,
      [NGINX_SIZES]: matching(/^ *\d+ *[bkmg]? *$/i, "a size with one letter for its unit, such as `50m`"),
      [NGINX_RANGES]: listOf(satisfying((text) => isIp(text) || Boolean(parseCidr(text, "loose")), "a CIDR")),
      [NGINX_ON_OFF]: oneOf("on off"),
      "backend-protocol": oneOf("HTTP HTTPS AUTO_HTTP GRPC GRPCS FCGI", { harmless: "AJP", ignoresCase: true }),
      affinity: oneOf("cookie"),
      "affinity-mode": oneOf("balanced persistent"),
      "auth-type": oneOf("basic digest"),
      "auth-tls-verify-client": oneOf("on off optional optional_no_ca"),
      satisfy: oneOf("any all"),
      "proxy-http-version": oneOf("1.0 1.1"),
      "session-cookie-samesite": oneOf("None Lax Strict", { ignoresCase: true }),
    },
  },
  {
    reader: "Traefik",
    domains: ["traefik.ingress.kubernetes.io"],
    ignoresCase: true,
    annotations: `router.entrypoints router.middlewares router.pathmatcher router.priority router.rulesyntax router.tls
      router.tls.certresolver router.tls.options service.middlewares service.nativelb service.nodeportlb
      service.passhostheader service.serversscheme service.serverstransport service.sticky.cookie
      service.sticky.cookie.domain service.sticky.cookie.httponly service.sticky.cookie.maxage service.sticky.cookie.name
      service.sticky.cookie.path service.sticky.cookie.samesite service.sticky.cookie.secure`,
    values: { "router.priority": integer },
  },
  {
    reader: "cert-manager",
    domains: ["cert-manager.io"],
    annotations: `issuer cluster-issuer issuer-kind issuer-group issuer-name common-name alt-names ip-sans uri-sans email-sans
      duration renew-before renew-before-percentage revision-history-limit usages secret-template private-key-algorithm
      private-key-encoding private-key-size private-key-rotation-policy issue-temporary-certificate inject-ca-from
      inject-ca-from-secret inject-apiserver-ca allow-direct-injection subject-countries subject-localities
      subject-organizations subject-organizationalunits subject-postalcodes subject-provinces subject-serialnumber
      subject-streetaddresses ignore-tls-listeners`,
    either: "certificate-name certificate-revision next-private-key disable-validation",
    values: {
      "duration renew-before": duration,
      "revision-history-limit private-key-size": integer,
      "private-key-algorithm": oneOf("RSA ECDSA Ed25519"),
      "private-key-encoding": oneOf("PKCS1 PKCS8"),
      "private-key-rotation-policy": oneOf("Never Always"),
      "inject-ca-from inject-ca-from-secret": matching(/^[^/]+\/[^/]+$/, "`namespace/name`"),
    },
  },
  {
    reader: "cert-manager",
    domains: ["acme.cert-manager.io"],
    annotations: `http01-edit-in-place http01-ingress-class http01-ingress-ingressclassname http01-override-ingress-class
      http01-override-ingress-ingressclassname http01-override-ingress-name`,
    either: "http01-solver http-domain http-token",
  },
  {
    reader: "external-dns",
    domains: ["external-dns.alpha.kubernetes.io", "external-dns.kubernetes.io"],
    annotations: `hostname internal-hostname target ttl alias set-identifier record-type endpoints-type
      ingress-hostname-source gateway-hostname-source cloudflare-proxied cloudflare-custom-hostname cloudflare-region-key
      cloudflare-record-comment cloudflare-tags aws-weight aws-region aws-failover aws-health-check-id
      aws-multi-value-answer aws-target-hosted-zone aws-hosted-zone-id aws-evaluate-target-health`,
    either: "controller access ingress",
    values: {
      ttl: satisfying((text) => /^\d+$/.test(text) || parseGoDuration(text) !== undefined, "seconds or a duration"),
      "cloudflare-proxied": goBoolean,
      "ingress-hostname-source": oneOf("defined-hosts-only annotation-only", { ignoresCase: true }),
      "hostname internal-hostname": listOf(matching(/^[^/:]*$/, "a host's name, with no scheme, port or path")),
    },
  },
  {
    reader: "MetalLB",
    domains: ["metallb.io", "metallb.universe.tf"],
    annotations: "loadBalancerIPs address-pool allow-shared-ip ip-allocated-from-pool",
    values: { loadBalancerIPs: ips },
  },
  {
    reader: "Cilium",
    domains: ["lbipam.cilium.io"],
    annotations: "ips sharing-key sharing-cross-namespace",
    values: { ips },
  },
  {
    reader: "Cilium",
    domains: ["io.cilium"],
    annotations: "lb-ipam-ips lb-ipam-sharing-key lb-ipam-sharing-cross-namespace",
    values: { "lb-ipam-ips": ips },
  },
];
