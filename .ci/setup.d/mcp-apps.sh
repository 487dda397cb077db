# The MCP Apps host library and the official client, as one script for a browser. Sourced by .ci/run.
mcp_apps="$CI_TOOLS/mcp-apps-2.2.0-client-2.3.1"
if [ ! -e "$mcp_apps/host.js" ]; then
	npm install --prefix "$mcp_apps" --ignore-scripts --no-audit --no-fund \
		@modelcontextprotocol/ext-apps@2.2.0 @modelcontextprotocol/client@2.3.1 esbuild@0.28.2
	echo 'export * from "@modelcontextprotocol/ext-apps/app-bridge"; export { Client } from "@modelcontextprotocol/client";' |
		(cd "$mcp_apps" && node_modules/.bin/esbuild --bundle --format=esm --log-level=warning --outfile=host.js)
fi
export TENON_TEST_APP_HOST="$mcp_apps/host.js"
