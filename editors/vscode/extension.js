const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const settings = workspace.getConfiguration("reprove");
  const server = { command: settings.get("path", "reprove"), args: ["lsp", ...settings.get("arguments", [])] };
  const documentSelector = ["maude", "cafeobj"].map((language) => ({ scheme: "file", language }));
  const client = new LanguageClient("reprove", server, { documentSelector });
  context.subscriptions.push(client);
  await client.start().catch(() => {
    window.showErrorMessage(`Could not start ${server.command}. Put it on PATH, or name it in the setting reprove.path.`);
  });
};
