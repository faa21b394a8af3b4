import duplicateEmbeddedKey from "./duplicate-embedded-key.ts";
import invalidAlertRule from "./invalid-alert-rule.ts";
import invalidAlertTemplate from "./invalid-alert-template.ts";
import invalidAlertmanagerConfig from "./invalid-alertmanager-config.ts";
import invalidArgocdPolicy from "./invalid-argocd-policy.ts";
import invalidDuration from "./invalid-duration.ts";
import invalidEmbeddedFile from "./invalid-embedded-file.ts";
import invalidImage from "./invalid-image.ts";
import invalidJmespath from "./invalid-jmespath.ts";
import invalidPromql from "./invalid-promql.ts";
import invalidSchedule from "./invalid-schedule.ts";
import invalidScrapeConfig from "./invalid-scrape-config.ts";
import invalidSecretTemplate from "./invalid-secret-template.ts";
import invalidShellScript from "./invalid-shell-script.ts";
import invalidTraefikRule from "./invalid-traefik-rule.ts";
import typographicQuotes from "./typographic-quotes.ts";
import undefinedCollectorComponent from "./undefined-collector-component.ts";

export default [
  duplicateEmbeddedKey,
  invalidAlertRule,
  invalidAlertTemplate,
  invalidAlertmanagerConfig,
  invalidArgocdPolicy,
  invalidDuration,
  invalidEmbeddedFile,
  invalidImage,
  invalidJmespath,
  invalidPromql,
  invalidSchedule,
  invalidScrapeConfig,
  invalidSecretTemplate,
  invalidShellScript,
  invalidTraefikRule,
  typographicQuotes,
  undefinedCollectorComponent,
];
