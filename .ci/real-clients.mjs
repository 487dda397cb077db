// usage: node real-clients.mjs TENON NODE_MODULES SCRATCH
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";

const [tenon, modules, scratch] = process.argv.slice(2);

// What each result must show the model is in no call's arguments.
const calls = [
  { tool: "send_universe_command", args: { universeId: "sol", command: { type: "removeStar", id: "moon" } }, shows: "starRemoved" },
  { tool: "list_universes", args: {}, shows: "updatedAt" },
  { tool: "preview_pipeline", args: { limit: 1 }, shows: "c-hola" },
  { tool: "add_algorithm", args: { algorithm_name: "LFO" }, shows: "slot_index" },
  {
    tool: "schedule_activities",
    args: { schedule_name: "fence", activities: [{ id: "dig", duration: 120 }, { id: "set", duration: 3, dependencies: ["dig"] }] },
    shows: "123",
  },
];

const events = (list) => list.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join("");

// Each client has its settings, its command, its model's way to make a call or to finish, and where a request holds results.
const clients = {
  "claude-code": {
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "scripted", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" }),
    command: () => [fs.globSync(`${modules}/@anthropic-ai/claude-code-linux-*/claude`).sort()[0], "-p", "Go.", "--allowedTools", "mcp__tenon"],
    wantsTurn: (request) => request.tools?.length > 0,
    reply: (call, id) =>
      events([
        { type: "message_start", message: { id, type: "message", role: "assistant", model: "scripted", content: [], usage: { input_tokens: 1, output_tokens: 1 } } },
        { type: "content_block_start", index: 0, content_block: call ? { type: "tool_use", id, name: `mcp__tenon__${call.tool}`, input: {} } : { type: "text", text: "" } },
        { type: "content_block_delta", index: 0, delta: call ? { type: "input_json_delta", partial_json: JSON.stringify(call.args) } : { type: "text_delta", text: "Done." } },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
        { type: "message_stop" },
      ]),
    results: (request) => request.messages.flatMap((message) => message.content).filter((block) => block.type === "tool_result"),
  },
  codex: {
    settings: (url) => [
      ".codex/config.toml",
      `model_provider = "scripted"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\nfeatures.plugins = false\n` +
        `[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nwire_api = "responses"\n`,
    ],
    command: () => [
      fs.globSync(`${modules}/@openai/codex-linux-*/vendor/*/bin/codex`)[0],
      ...["exec", "--skip-git-repo-check", "-c", 'mcp_servers.tenon.default_tools_approval_mode="approve"', "Go."],
    ],
    wantsTurn: () => true,
    reply: (call, id) =>
      events([
        { type: "response.created", response: { id } },
        {
          type: "response.output_item.done",
          item: call
            ? { type: "function_call", call_id: id, namespace: "mcp__tenon", name: call.tool, arguments: JSON.stringify(call.args) }
            : { type: "message", role: "assistant", id, content: [{ type: "output_text", text: "Done." }] },
        },
        { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
      ]),
    results: (request) => request.input.filter((item) => item.type === "function_call_output"),
  },
  gemini: {
    settings: () => [
      ".gemini/settings.json",
      JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    ],
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "scripted" }),
    command: () => [process.execPath, `${modules}/@google/gemini-cli/bundle/gemini.js`, "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", "Go."],
    wantsTurn: (request) => request.tools?.length > 0,
    reply: (call, _, streamed) => {
      // Gemini CLI tells its model to add wait_for_previous, and passes it on.
      const part = call ? { functionCall: { name: `mcp_tenon_${call.tool}`, args: { ...call.args, wait_for_previous: true } } } : { text: "Done." };
      const answer = { candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata: { promptTokenCount: 1, totalTokenCount: 2 } };
      return streamed ? events([answer]) : JSON.stringify(answer);
    },
    results: (request) => request.contents.flatMap((turn) => turn.parts).filter((part) => part.functionResponse),
  },
};

// startModel makes the calls in turn, and keeps the latest request, which has all their results.
async function startModel(client) {
  const model = { turns: 0 };
  model.server = http.createServer(async (incoming, response) => {
    if (incoming.method !== "POST") return response.writeHead(404).end();
    const request = JSON.parse(await text(incoming));
    if (/count/i.test(incoming.url)) return response.end(JSON.stringify({ input_tokens: 1, totalTokens: 1 }));
    let call;
    if (client.wantsTurn(request)) [model.latest, call] = [request, calls[model.turns++]];
    const streamed = !incoming.url.includes(":generateContent");
    response.setHeader("content-type", streamed ? "text/event-stream" : "application/json");
    response.end(client.reply(call, `turn_${model.turns}`, streamed));
  });
  await once(model.server.listen(0, "127.0.0.1"), "listening");
  return { model, url: `http://127.0.0.1:${model.server.address().port}` };
}

for (const [name, client] of Object.entries(clients)) {
  const { model, url } = await startModel(client);
  const home = fs.mkdtempSync(path.join(scratch, name));
  const options = { cwd: path.join(home, "project"), env: { PATH: process.env.PATH, HOME: home, TERM: "dumb", ...client.env?.(url) }, timeout: 120_000 };
  fs.mkdirSync(options.cwd);
  if (client.settings) {
    const [file, content] = client.settings(url);
    fs.mkdirSync(path.join(home, path.dirname(file)));
    fs.writeFileSync(path.join(home, file), content);
  }
  for (const [program, ...args] of [[tenon, "install", name, "--disting", "sim"], client.command()]) {
    const running = promisify(execFile)(program, args, options);
    running.child.stdin.end();
    await running;
  }
  model.server.close();
  const results = client.results(model.latest).map((result) => JSON.stringify(result));
  assert.equal(results.length, calls.length, `${name} gave its model ${results.length} results`);
  calls.forEach((call, i) => assert.ok(results[i].includes(call.shows), `${name}, ${call.tool}: ${results[i].slice(0, 2000)}`));
  console.log(`${name}: its model called a tool of each toolset, and saw each result`);
}
