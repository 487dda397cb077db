package pack

import (
	"fmt"
	"strings"
)

const marker = "# Written by tenongen package."

// IsOurs reports whether a Dockerfile is one that [Package.Dockerfile] returned.
func IsOurs(text []byte) bool { return strings.HasPrefix(string(text), marker) }

const dockerfile = marker + ` Build it from the folder that has go.mod: docker build -f THIS_FILE .
FROM --platform=$BUILDPLATFORM golang:%[1]s AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /out/%[2]s %[3]s && mkdir /empty

FROM scratch
LABEL io.modelcontextprotocol.server.name=%[4]q org.opencontainers.image.version=%[5]q
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/go/lib/time/zoneinfo.zip /zoneinfo.zip
COPY --from=build --chown=65532:65532 /empty /data
COPY --from=build --chown=65532:65532 /empty /tmp
COPY --from=build /out/%[2]s /bin/%[2]s
USER 65532:65532
ENV ZONEINFO=/zoneinfo.zip HOME=/data %[6]s=/data
VOLUME /data
WORKDIR /tmp
ENTRYPOINT ["/bin/%[2]s"]
CMD ["serve"]
`

// Dockerfile returns one that builds the server with the newest patch of a version of Go, and runs it on stdio with no privileges.
func (p *Package) Dockerfile(goVersion string) []byte {
	numbers := strings.Split(goVersion, ".")
	server := &p.model.Catalog
	return fmt.Appendf(nil, dockerfile, strings.Join(numbers[:min(2, len(numbers))], "."), server.Name, p.main, p.RegistryName, server.Version, p.variable("data"))
}
