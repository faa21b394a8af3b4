import { execFileSync, spawn } from "node:child_process";
import { createRequire } from "node:module";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type * as playwright from "../../editors/vscode/node_modules/playwright-core";
import { makeFolder, ROOT, writeFiles } from "./run.ts";

export const PATIENCE_MS = 120_000;

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "git.enabled": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "security.workspace.trust.startupPrompt": "never",
};

/** Packs the extension, installs it in a code-server on loopback, and opens that in Chromium. */
export async function startVsCode(settings: object = {}) {
  const home = makeFolder();
  const vsix = join(home, "kubevet.vsix");
  execFileSync(process.execPath, ["scripts/vsix.mjs", vsix], { cwd: ROOT, stdio: "pipe" });
  writeFiles(home, {
    "data/User/settings.json": JSON.stringify({ ...SETTINGS, ...settings }),
    "config.yaml": "auth: none\n",
  });
  const program = process.env.CODE_SERVER ?? "code-server";
  const own = [
    "--config",
    join(home, "config.yaml"),
    "--user-data-dir",
    join(home, "data"),
    "--extensions-dir",
    join(home, "extensions"),
  ];
  // It needs the Node that lies beside it.
  const PATH = isAbsolute(program) ? dirname(program) + delimiter + process.env.PATH : process.env.PATH;
  // An empty gallery turns the marketplace off.
  const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home, XDG_CONFIG_HOME: home };
  execFileSync(program, [...own, "--install-extension", vsix], { env, stdio: "pipe" });
  const quiet = [
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
    "--disable-getting-started-override",
  ];
  const server = spawn(program, [...own, ...quiet, "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const stopServer = () => void (server.exitCode === null && process.kill(-server.pid!, "SIGKILL"));
  try {
    const address = await new Promise<string>((resolve, reject) => {
      server.stdout.on("data", (chunk) => {
        const [found] = /http:\/\/127\.0\.0\.1:\d+/.exec(String(chunk)) ?? [];
        if (found) resolve(found);
      });
      server.once("exit", () => reject(new Error("code-server ended")));
    });
    const { chromium } = createRequire(join(ROOT, "editors/vscode/package.json"))(
      "playwright-core",
    ) as typeof playwright;
    const browser = await chromium.launch({
      executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
    page.setDefaultTimeout(PATIENCE_MS);
    return {
      page,
      /** `what` is `folder` or `workspace`. */
      async open(what: string, path: string, file: string) {
        const payload = JSON.stringify([["openFile", `vscode-remote://${new URL(address).host}${file}`]]);
        await page.goto(`${address}/?${new URLSearchParams({ [what]: path, payload })}`);
        await page.locator(".editor-instance .view-lines").first().waitFor();
      },
      async stop() {
        await browser.close();
        stopServer();
      },
    };
  } catch (error) {
    stopServer();
    throw error;
  }
}

/** What a user does in the editor. */
export function userOf(page: playwright.Page) {
  const { keyboard } = page;
  const quickInput = async (text: string, row: string) => {
    await keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(text);
    await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: row }).waitFor();
    await keyboard.press("Enter");
    await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  };
  /** A key that is pressed while the editor is busy may go unanswered, so it is pressed again. */
  const until = async (shown: playwright.Locator, act: () => Promise<unknown>) => {
    for (const deadline = Date.now() + PATIENCE_MS; ; await keyboard.press("Escape")) {
      await act();
      try {
        return await shown.first().waitFor({ timeout: 10_000 });
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  };
  return {
    until,
    run: (command: string) => quickInput(`>${command}`, command.replace(/^.*: /, "")),
    async goTo(line: number, column: number) {
      await quickInput(`:${line}:${column}`, String(line));
      await page.locator(".statusbar-item", { hasText: `Ln ${line},` }).waitFor();
    },
    async openFile(path: string) {
      const name = path.replace(/^.*\//, "");
      await quickInput(path, name);
      await page.locator(`.monaco-editor.focused[data-uri$="/${path}"]`).waitFor();
    },
    text: async (editor = 0) =>
      (await page.locator(".editor-instance .view-lines").nth(editor).innerText()).replaceAll("\u00a0", " "),
    async accept(label: string) {
      const row = page.locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: label });
      await until(row, () => keyboard.press("Control+Space"));
      await keyboard.press("Enter");
    },
  };
}
