# Installs Debian's Chromium and its driver, for the viewer's test.

if ! command -v chromedriver >/dev/null; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium chromium-driver fonts-dejavu-core >/dev/null
fi
TENON_TEST_CHROMEDRIVER=$(command -v chromedriver)
export TENON_TEST_CHROMEDRIVER
