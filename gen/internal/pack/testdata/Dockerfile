# Written by tenongen package. Build it from the folder that has go.mod: docker build -f THIS_FILE .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /out/my-shop github.com/ada/shop/v2/cmd/my-shop && mkdir /empty

FROM scratch
LABEL io.modelcontextprotocol.server.name="io.github.ada/my-shop" org.opencontainers.image.version="1.2.0"
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/go/lib/time/zoneinfo.zip /zoneinfo.zip
COPY --from=build --chown=65532:65532 /empty /data
COPY --from=build --chown=65532:65532 /empty /tmp
COPY --from=build /out/my-shop /bin/my-shop
USER 65532:65532
ENV ZONEINFO=/zoneinfo.zip HOME=/data MY_SHOP_DATA=/data
VOLUME /data
WORKDIR /tmp
ENTRYPOINT ["/bin/my-shop"]
CMD ["serve"]
