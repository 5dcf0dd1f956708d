# docker build -f deploy/Dockerfile -t evolane .
FROM golang:1.26.8 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
# .git comes too, so that results name the commit that made them.
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /evolane ./cmd/evolane && bash scripts/licences.sh > /THIRD_PARTY_LICENSES

FROM alpine:3.22
COPY --from=build /evolane /usr/local/bin/evolane
COPY --from=build /src/LICENSE /THIRD_PARTY_LICENSES /usr/share/doc/evolane/
USER 65532:65532
WORKDIR /tmp
ENTRYPOINT ["evolane"]
CMD ["worker"]
