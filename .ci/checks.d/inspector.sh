# Drives the built server over stdio with the official MCP Inspector's command line.
set -euo pipefail
data=$(mktemp -d)
trap 'rm -rf "$data"' EXIT

# inspect EXIT_CODE TEXT ARGUMENTS... wants that exit code, and TEXT in the output.
inspect() {
	local code=0
	HOME=$data MCP_INSPECTOR_SECRET_STORE=memory node "$TENON_TEST_MCP_TOOLS/inspector/clients/launcher/build/index.js" \
		--cli "$PWD/bin/tenon" serve -e "TENON_DATA=$data" "${@:3}" >"$data/output" 2>&1 || code=$?
	if [ "$code" != "$1" ] || ! grep -qF -- "$2" "$data/output"; then
		echo "inspector ${*:3}: wanted exit code $1 and $2, got $code and:"
		head -c 4000 "$data/output"
		exit 1
	fi
}

send=(--method tools/call --tool-name send_universe_command --tool-arg universeId=sol)
inspect 0 '"send_universe_command"' --method tools/list
inspect 0 '"events"' "${send[@]}" 'command={"type":"tick","dt":1.25}'
inspect 0 '"time": 1.25' --method tools/call --tool-name get_universe_state --tool-arg universeId=sol --protocol-era modern
inspect 5 'did you mean' "${send[@]}" 'command={"type":"tikc"}'
inspect 0 'sections' --method resources/read --uri docs://universe
echo "inspector: lists, calls, fails and reads as it should"
