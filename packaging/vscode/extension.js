// Starts `cllint --lsp`, which does all the work, and starts it again when its settings change.
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

const languages = ['c', 'cpp', 'cuda-cpp', 'objective-c', 'objective-cpp', 'opencl'];
let client;

// VS Code would keep "fix all" out of the menu of a finding's quick fixes.
async function provideCodeActions(document, range, context, token, next) {
    const actions = await next(document, range, context, token);
    if (!context.only && actions?.some((action) => action.isPreferred))
        for (const action of actions) action.kind = vscode.CodeActionKind.QuickFix;
    return actions;
}

async function stop() {
    const running = client;
    client = undefined;
    if (running?.isRunning()) await running.dispose();
}

async function restart(outputChannel) {
    await stop();
    const settings = vscode.workspace.getConfiguration('cllint');
    const server = { command: settings.get('path'), args: ['--lsp', ...settings.get('arguments')] };
    const documentSelector = languages.map((language) => ({ scheme: 'file', language }));
    client = new LanguageClient('cllint', server, { documentSelector, outputChannel, middleware: { provideCodeActions } });
    await client.start().catch(() => {
        vscode.window.showErrorMessage(`'${server.command} --lsp' did not start. Install cllint, or set cllint.path.`);
    });
}

exports.activate = (context) => {
    const output = vscode.window.createOutputChannel('cllint');
    let latest = Promise.resolve();
    const restartInTurn = () => (latest = latest.finally(() => restart(output)));
    context.subscriptions.push(
        output,
        vscode.commands.registerCommand('cllint.restart', restartInTurn),
        vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('cllint') && restartInTurn()));
    return restartInTurn();
};

exports.deactivate = stop;
