import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { snippet } from "../support/manual.ts";
import { makeFolder, writeFiles } from "../support/run.ts";
import { POD, POD_WITH_TYPO, POD_WITH_WARNING, TOASTER, TOASTER_CRD } from "../support/samples.ts";
import { BUILD_TIMEOUT, installed, makeGitRepository, succeed } from "../support/user.ts";

/** What the scripts below may call. `note` hands a value to the test. */
const PRELUDE = `
local notes = {}
local function note(value)
  table.insert(notes, value)
  vim.fn.writefile({ vim.json.encode(notes) }, vim.env.NOTES)
end
local function await(what, condition) assert(vim.wait(60000, condition, 20), "never came: " .. what) end
local function await_findings(count)
  await(count .. " findings", function() return #vim.diagnostic.get(0) == count end)
  for _, found in ipairs(vim.diagnostic.get(0)) do
    note(("%d:%d %s %s"):format(found.lnum + 1, found.col + 1, vim.diagnostic.severity[found.severity], found.code))
  end
end
local function choose_action(number)
  vim.ui.select = function(choices, options, choose)
    note(vim.tbl_map(function(choice) return choice.action.title end, choices))
    choose(choices[number])
  end
  vim.cmd("normal ]dgra")
end
local function note_list()
  for _, item in ipairs(vim.fn.getloclist(0)) do
    note(("%s:%d:%d %s"):format(vim.fn.bufname(item.bufnr), item.lnum, item.col, item.type))
  end
end
`;
const CONFIGS = {
  "init.lua": snippet("editors.md", "vim.lsp.config"),
  "init.vim": snippet("editors.md", "setloclist"),
};

/** Runs a script in headless Neovim, under one of the manual's configs and with the installed kubevet. */
function edit(config: keyof typeof CONFIGS, files: Record<string, string>, script: string) {
  const [cwd, home] = [makeGitRepository(files), makeFolder()];
  writeFiles(home, { [config]: CONFIGS[config], "script.lua": PRELUDE + script });
  const homes = ["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => [`XDG_${kind}_HOME`, home]);
  const env = { ...Object.fromEntries(homes), NOTES: join(home, "notes.json") };
  const command = `nvim --headless -u "$XDG_CONFIG_HOME/${config}" -l "$XDG_CONFIG_HOME/script.lua"`;
  succeed(command, cwd, { prefix: installed(), env });
  const read = (file: string) => readFileSync(join(cwd, file), "utf8");
  return { notes: JSON.parse(readFileSync(env.NOTES, "utf8")), read };
}

beforeAll(() => void installed(), BUILD_TIMEOUT);

test("a typo is marked as it is typed, and its quick fix mends it", () => {
  const script = `
    vim.cmd("edit apps/pod.yaml")
    await("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
    vim.cmd("%s/command/comand/")
    await_findings(1)
    choose_action(1)
    await_findings(0)
    vim.cmd("write fixed.yaml")`;
  const { notes, read } = edit("init.lua", { "apps/pod.yaml": POD }, script);
  expect(notes).toEqual([
    "8:7 ERROR unknown-field",
    ["Rename to `command`", "Suppress unknown-field on this line", "Show the built object"],
  ]);
  expect(read("fixed.yaml")).toBe(POD);
});

test("a key and a name are completed, a field is explained, and a name leads to its object", () => {
  const script = `
    vim.cmd("edit pod.yaml")
    await("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
    vim.o.completeopt = "menu,menuone"
    vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0)
    function Await_menu() await("the menu", function() return vim.fn.pumvisible() == 1 end) end
    local function append_and_complete(line)
      vim.fn.append("$", line)
      vim.api.nvim_feedkeys(vim.keycode("GA<C-x><C-o><Cmd>lua Await_menu()<CR><C-y><Esc>"), "x", false)
      note(vim.fn.getline("$"))
    end
    append_and_complete("  automountServ")
    vim.fn.setline("$", "  automountServiceAccountToken: false")
    append_and_complete("  serviceAccountName: ru")
    vim.cmd("normal G^K")
    await("the hover", function() return #vim.api.nvim_list_wins() == 2 end)
    note(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]), 0, 1, true)[1])
    vim.cmd("normal $")
    vim.lsp.buf.definition()
    await("the jump", function() return vim.fn.expand("%:t") == "account.yaml" end)
    note(vim.fn.getline("."))`;
  const files = {
    "pod.yaml": POD,
    "account.yaml": "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: runner\n",
  };
  expect(edit("init.lua", files, script).notes).toEqual([
    "  automountServiceAccountToken: ",
    "  serviceAccountName: runner",
    "**serviceAccountName** string",
    "  name: runner",
  ]);
});

test("the other quick fix suppresses the line", () => {
  const script = `vim.cmd("edit pod.yaml") await_findings(1) choose_action(2) await_findings(0) vim.cmd("write")`;
  expect(edit("init.lua", { "pod.yaml": POD_WITH_TYPO }, script).read("pod.yaml")).toBe(
    POD_WITH_TYPO.replace("      comand", "      # kubevet-disable-next-line unknown-field\n$&"),
  );
});

test("the findings follow a CRD and the config that change on the disk", () => {
  const script = `
    vim.cmd("edit apps/toaster.yaml")
    await_findings(1)
    vim.fn.rename("crds/next.txt", "crds/toaster.yaml")
    await_findings(0)
    vim.fn.writefile({ "customRules: [{ id: team/small, kinds: [Toaster.kitchen.example], at: spec.slots, assert: self < 3, message: m, why: w }]" }, ".kubevet.yaml")
    await_findings(1)`;
  const files = {
    "apps/toaster.yaml": TOASTER,
    "crds/toaster.yaml": TOASTER_CRD.replace("slots", "slot"),
    "crds/next.txt": TOASTER_CRD,
  };
  expect(edit("init.lua", files, script).notes).toEqual(["4:9 ERROR unknown-field", "4:16 ERROR team/small"]);
});

test("the Vim recipe lists the findings on save, and those of a buffer that is not saved", () => {
  const script = `
    vim.cmd.edit("my apps/pod.yaml")
    vim.cmd("write")
    note_list()
    vim.cmd("lclose")
    vim.cmd("%s/command/comand/")
    vim.cmd("Kubevet")
    note_list()`;
  const warning = expect.stringMatching(/^my apps\/pod.yaml:9:\d+ w$/);
  const { notes } = edit("init.vim", { "my apps/pod.yaml": POD_WITH_WARNING }, script);
  expect(notes).toEqual([warning, "my apps/pod.yaml:8:7 e", warning]);
});
