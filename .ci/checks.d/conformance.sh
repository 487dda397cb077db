# Generates a server from the fixture's spec, and runs the official conformance
# suite against one URL of it, in both eras of the protocol.
set -euo pipefail
root=$PWD
module=$(go list -m)
project=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$project"' EXIT

cp -R gen/runtime/testdata/fixture/. go.mod go.sum "$project"
cd "$project"
go mod edit -module fixture -require "$module@v0.0.0" -replace "$module=$root"
"$root/bin/tenongen" generate
go build -o fixture ./cmd/fixture

./fixture serve --http 127.0.0.1:0 --data data --log-level warn 2>log &
server=$!
until url=$(grep -s -o -m1 'http://[^ ]*' log); do
	kill -0 "$server" || { cat log; exit 1; }
	sleep 0.1
done

for version in 2025-11-25 2026-07-28; do
	if ! node "$TENON_TEST_MCP_TOOLS/conformance/dist/index.js" server --url "$url/mcp" --requirements "$version" >report 2>&1; then
		cat report log
		exit 1
	fi
	echo "conformance $version: every required scenario passes"
done
