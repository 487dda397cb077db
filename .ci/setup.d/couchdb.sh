# Starts conda-forge's CouchDB on a free loopback port. TENON_TEST_COUCHDB is its URL, with an admin's credentials.

couchdb_home=$CI_TOOLS/couchdb-3.3.1
if [ ! -e "$couchdb_home/installed" ]; then
	rm -rf "$couchdb_home"
	micromamba create -y -q -p "$couchdb_home" -c conda-forge couchdb=3.3.1 >/dev/null
	touch "$couchdb_home/installed"
fi

# Below the range that the kernel hands out, and apart from PostgreSQL's.
couchdb_port=$(shuf -i 30000-32000 -n 1)
while grep -qsi ":$(printf %04X "$couchdb_port") " /proc/net/tcp /proc/net/tcp6; do couchdb_port=$((couchdb_port + 1)); done
couchdb_dir=$CI_TMP/couchdb
mkdir -p "$couchdb_dir/data"
# Without a node name Erlang starts no port mapper, so the loopback port is the only listener.
printf -- '+Bd -noinput\n+S 2:2 +sbwt none +sbwtdcpu none +sbwtdio none\n' >"$couchdb_dir/vm.args"
cat >"$couchdb_dir/test.ini" <<INI
[couchdb]
single_node = true
database_dir = $couchdb_dir/data
view_index_dir = $couchdb_dir/data
[smoosh]
state_dir = $couchdb_dir/data
[chttpd]
bind_address = 127.0.0.1
port = $couchdb_port
[admins]
admin = testpass
[log]
level = warning
INI

COUCHDB_ARGS_FILE=$couchdb_dir/vm.args COUCHDB_INI_FILES="$couchdb_home/lib/couchdb/etc/default.ini $couchdb_dir/test.ini" \
	"$couchdb_home/bin/couchdb" >"$couchdb_dir/log" 2>&1 &
on_exit "kill $! || true"

export TENON_TEST_COUCHDB=http://admin:testpass@127.0.0.1:$couchdb_port
couchdb_deadline=$((SECONDS + 120))
until curl -sf --noproxy '*' -o /dev/null "$TENON_TEST_COUCHDB/_users"; do
	if [ "$SECONDS" -gt "$couchdb_deadline" ]; then
		cat "$couchdb_dir/log" >&2
		exit 1
	fi
	sleep 0.3
done
