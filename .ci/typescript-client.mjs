// The client drops a whole list for one bad schema, and throws on a result that breaks its output schema.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [binary, catalogue, scratch] = process.argv.slice(2);
const tools = JSON.parse(readFileSync(catalogue, "utf8")).toolsets.flatMap((toolset) => toolset.tools);

// A profile is chosen by the client's name.
for (const name of ["plain", "codex-mcp-client", "openai-mcp", "gemini-cli-mcp-client", "cursor-vscode"]) {
  const client = new Client({ name, version: "1" });
  const args = ["serve", "--disting", "sim", "--data", mkdtempSync(join(scratch, "data"))];
  await client.connect(new StdioClientTransport({ command: binary, args }));
  const listed = (await client.listTools()).tools;
  assert.deepEqual(listed.map((tool) => tool.name), tools.map((tool) => tool.name));
  const rewritten = listed.some((tool, i) => JSON.stringify(tool.inputSchema.properties) !== JSON.stringify(tools[i].inputSchema.properties));
  assert.equal(rewritten, name !== "plain", `the schemas for ${name}`);

  let succeeded = 0;
  for (const tool of tools) {
    const result = await client.callTool({ name: tool.name, arguments: tool.examples[0].input });
    assert.ok(result.content.length > 0, tool.name);
    succeeded += result.isError ? 0 : 1;
  }
  // Some examples name things that a new store lacks, and rightly fail.
  assert.ok(succeeded > tools.length / 2, `only ${succeeded} calls succeeded`);
  console.log(`typescript client as ${name}: ${listed.length} tools listed and called, ${succeeded} without error`);
  await client.close();
}
