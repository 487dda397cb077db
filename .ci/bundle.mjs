// Starts an unpacked bundle as a host does, with nothing set by the user, and holds its tools against its manifest.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [extensionPath, home] = process.argv.slice(2);
const manifest = JSON.parse(readFileSync(join(extensionPath, "manifest.json"), "utf8"));
const { command, args, env } = await getMcpConfigForManifest({ manifest, extensionPath, systemDirs: {}, userConfig: {}, pathSeparator: "/" });
assert.doesNotMatch(JSON.stringify(env), /\$\{/);

const client = new Client({ name: "host", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: { ...env, HOME: home } }));
const { tools } = await client.listTools();
assert.deepEqual(tools.map((tool) => tool.name), manifest.tools.map((tool) => tool.name));
assert.ok(!(await client.callTool({ name: "list_universes", arguments: {} })).isError);
console.log(`the unpacked bundle serves ${tools.length} tools`);
await client.close();
