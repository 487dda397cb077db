# Packages Tenon, holds the bundle and server.json against their makers' validators, and serves from the unpacked bundle.
set -euo pipefail
tools=$CI_TOOLS/mcpb-2.1.2-typescript-sdk-1.32.3
if [ ! -e "$tools/installed" ]; then
	npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund @anthropic-ai/mcpb@2.1.2 @modelcontextprotocol/sdk@1.32.3
	touch "$tools/installed"
fi
out=$CI_TMP/package
bin/tenongen package --binary bin/tenon --out "$out"
"$tools/node_modules/.bin/mcpb" unpack "$out"/tenon-*.mcpb "$out/unpacked"
"$tools/node_modules/.bin/mcpb" validate "$out/unpacked/manifest.json"
cp .ci/bundle.mjs "$tools/"
node "$tools/bundle.mjs" "$out/unpacked" "$out"
# The second has every kind of entry that a spec can ask for.
go run -C .ci/registry . "$out/server.json" "$PWD/gen/internal/pack/testdata/server.json"
