// The official client signs in by its own OAuth flow, against an issuer on loopback: it finds the
// issuer from a 401, registers, gets a token to read with, and steps up when it first writes.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [binary, scratch] = process.argv.slice(2);

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

const newKey = () => ({ kid: randomUUID(), ...generateKeyPairSync("rsa", { modulusLength: 2048 }) });
let key = newKey();
const grants = new Map();

function token({ scope, resource }) {
  const claims = { iss: issuer.url, sub: "ann", aud: resource, scope, exp: Math.floor(Date.now() / 1000) + 600 };
  const signed = [{ alg: "RS256", typ: "at+jwt", kid: key.kid }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${signed}.${sign("sha256", Buffer.from(signed), key.privateKey).toString("base64url")}`;
}

const routes = {
  "/.well-known/oauth-authorization-server": () => ({
    issuer: issuer.url,
    authorization_endpoint: `${issuer.url}/authorize`,
    token_endpoint: `${issuer.url}/token`,
    registration_endpoint: `${issuer.url}/register`,
    jwks_uri: `${issuer.url}/keys`,
    response_types_supported: ["code"],
    code_challenge_methods_supported: ["S256"],
  }),
  "/keys": () => ({ keys: [{ kid: key.kid, ...key.publicKey.export({ format: "jwk" }) }] }),
  "/register": (_, body) => ({ ...JSON.parse(body), client_id: "client" }),
  // The user consents at once, and the code comes back without a browser's redirect.
  "/authorize": (query) => {
    const code = randomUUID();
    grants.set(code, Object.fromEntries(query));
    return { code };
  },
  "/token": (_, body) => {
    const form = new URLSearchParams(body);
    const grant = grants.get(form.get("code"));
    assert.equal(createHash("sha256").update(form.get("code_verifier")).digest("base64url"), grant.code_challenge);
    return { access_token: token(grant), token_type: "Bearer", expires_in: 600, scope: grant.scope };
  },
};
const issuer = await listen(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, issuer.url);
  const reply = routes[pathname]?.(searchParams, await text(request));
  response.writeHead(reply ? 200 : 404, { "Content-Type": "application/json" }).end(JSON.stringify(reply ?? {}));
});

// The public URL must be known before the server starts, so a free port is found first.
const spare = await listen();
await new Promise((closed) => spare.server.close(closed));
const endpoint = new URL("/mcp", spare.url);
const args = ["serve", "--http", endpoint.host, "--oauth-issuer", issuer.url, "--public-url", endpoint.href, "--toolsets", "universe,observatory"];
const tenon = spawn(binary, [...args, "--data", mkdtempSync(join(scratch, "data"))], { stdio: ["ignore", "inherit", "pipe"] });
process.on("exit", () => tenon.kill());
assert.match(String(await once(tenon.stderr, "data")), /listening/);

const saved = {};
const asked = [];
const authProvider = {
  redirectUrl: "http://127.0.0.1/callback",
  clientMetadata: { redirect_uris: ["http://127.0.0.1/callback"], token_endpoint_auth_method: "none" },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  async redirectToAuthorization(url) {
    asked.push(url.searchParams.get("scope"));
    saved.code = (await (await fetch(url)).json()).code;
  },
};

const client = new Client({ name: "oauth", version: "1" });
let transport = new StreamableHTTPClientTransport(endpoint, { authProvider });
await assert.rejects(client.connect(transport), UnauthorizedError);
await transport.finishAuth(saved.code);
transport = new StreamableHTTPClientTransport(endpoint, { authProvider });
await client.connect(transport);

async function call(name, input) {
  const result = await client.callTool({ name, arguments: { universeId: "sol", ...input } });
  assert.ok(!result.isError, result.content[0].text);
  return result.structuredContent;
}
const tick = () => call("send_universe_command", { command: { type: "tick", dt: 1 } });

await call("get_universe_state");
await assert.rejects(tick(), UnauthorizedError);
key = newKey();
await transport.finishAuth(saved.code);
await tick();
assert.match(JSON.stringify(await call("get_universe_history")), /"ann"/, "the history says who made the change");
assert.deepEqual(asked, ["universe:read observatory:read", "universe:write observatory:read"]);

await client.close();
issuer.server.close();
tenon.kill();
console.log("the TypeScript client signs in, and steps up across a rotation of keys");
