# Adds Tenon to Claude Code, Codex and Gemini CLI, and has a scripted model call a tool of each toolset through each.
set -euo pipefail
clients=$CI_TOOLS/claude-code-2.1.358-codex-0.177.4-gemini-0.72.0
if [ ! -e "$clients/installed" ]; then
	npm install --prefix "$clients" --ignore-scripts --no-audit --no-fund \
		@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0
	touch "$clients/installed"
fi
if ! command -v ip >/dev/null; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends iproute2 >/dev/null
fi
# In a network of their own, the clients can reach the scripted model and nothing else.
unshare --net sh -c 'ip link set lo up && exec node .ci/real-clients.mjs "$@"' sh "$PWD/bin/tenon" "$clients/node_modules" "$CI_TMP"
