# Lists and calls every tool through the official TypeScript client, under each profile, and signs in by its OAuth flow.
set -euo pipefail
sdk=$CI_TOOLS/typescript-sdk-1.32.3
if [ ! -e "$sdk/installed" ]; then
	npm install --prefix "$sdk" --ignore-scripts --no-audit --no-fund @modelcontextprotocol/sdk@1.32.3
	touch "$sdk/installed"
fi
cp .ci/typescript-client.mjs .ci/typescript-oauth.mjs "$sdk/"
go run ./.ci/examples >"$CI_TMP/examples.json"
node "$sdk/typescript-client.mjs" "$PWD/bin/tenon" "$CI_TMP/examples.json" "$CI_TMP"
node "$sdk/typescript-oauth.mjs" "$PWD/bin/tenon" "$CI_TMP"
