# Starts Debian's PostgreSQL on a free loopback port.
# TENON_TEST_POSTGRES is its URL; tests that stop a server start their own from TENON_TEST_POSTGRES_BIN.

postgres_bin() { find /usr/lib/postgresql -name pg_ctl -printf '%h\n' 2>/dev/null | sort -V | tail -n 1 || true; }

if [ -z "$(postgres_bin)" ]; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql >/dev/null
fi
TENON_TEST_POSTGRES_BIN=$(postgres_bin)

# PostgreSQL refuses to run as root, and its own user may not be able to enter $CI_TMP.
postgres_dir=$(mktemp -d /tmp/tenon-postgres.XXXXXX)
postgres_user=()
if [ "$(id -u)" = 0 ]; then
	chown postgres "$postgres_dir"
	postgres_user=(runuser -u postgres --)
fi
postgres_run() { (cd "$postgres_dir" && "${postgres_user[@]}" "$TENON_TEST_POSTGRES_BIN/$1" -D "$postgres_dir/data" "${@:2}" >/dev/null); }
on_exit 'postgres_run pg_ctl -m immediate stop || true; rm -rf "$postgres_dir"'

postgres_run initdb --no-sync --auth=trust --username=tenon --encoding=UTF8 --locale=C
for postgres_port in $(shuf -i 20000-29999 -n 5) none; do
	if [ "$postgres_port" = none ]; then
		cat "$postgres_dir/log" >&2
		exit 1
	fi
	postgres_run pg_ctl -w -l "$postgres_dir/log" start \
		-o "-h 127.0.0.1 -p $postgres_port -k $postgres_dir -c max_connections=300" && break
done

export TENON_TEST_POSTGRES="postgres://tenon@127.0.0.1:$postgres_port/postgres?sslmode=disable"
export TENON_TEST_POSTGRES_BIN
