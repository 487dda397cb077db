# The official conformance suite and Inspector. Sourced by .ci/run.
mcp_tools="$CI_TOOLS/mcp-conformance-0.2.0-alpha.12-inspector-2.12.0"
if [ ! -e "$mcp_tools/installed" ]; then
	npm install --prefix "$mcp_tools" --ignore-scripts --no-audit --no-fund \
		@modelcontextprotocol/conformance@0.2.0-alpha.12 @modelcontextprotocol/inspector@2.12.0 &&
		touch "$mcp_tools/installed"
fi
export TENON_TEST_MCP_TOOLS="$mcp_tools/node_modules/@modelcontextprotocol"
