package servertest

import (
	"crypto/tls"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Gateway passes calls on to a server, and counts them.
type Gateway struct {
	// Address is the HOST:PORT that it serves.
	Address string
	// DenyWrites makes an S3 gateway refuse to store anything, as a changed policy would.
	DenyWrites atomic.Bool

	mutex sync.Mutex
	calls map[string]int
}

func (g *Gateway) count(kind string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.calls[kind]++
}

// Calls returns how many of each kind there have been.
func (g *Gateway) Calls() map[string]int {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return maps.Clone(g.calls)
}

// S3Gateway delays every call. Its kinds are HTTP's methods, and LIST.
func S3Gateway(t testing.TB, to S3, delay time.Duration) *Gateway {
	g := &Gateway{calls: map[string]int{}}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: to.Address})
	proxy.Transport, proxy.ErrorLog = &http.Transport{MaxIdleConnsPerHost: 256}, log.New(io.Discard, "", 0)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("list-type") {
			g.count("LIST")
		} else {
			g.count(r.Method)
		}
		if g.DenyWrites.Load() && r.Method == http.MethodPut {
			http.Error(w, "<Error><Code>AccessDenied</Code></Error>", http.StatusForbidden)
			return
		}
		time.Sleep(delay)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	g.Address = server.Listener.Addr().String()
	return g
}

// TemporalGateway demands TLS if it has a configuration, and an API key if it has one.
// Its kinds are the names of gRPC methods.
func TemporalGateway(t testing.TB, to *Server, config *tls.Config, apiKey string) *Gateway {
	t.Helper()
	backend, err := grpc.NewClient(to.Address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(t, err)
	listener := listen(t)
	g := &Gateway{Address: listener.Addr().String(), calls: map[string]int{}}
	options := []grpc.ServerOption{grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		method, _ := grpc.MethodFromServerStream(stream)
		headers, _ := metadata.FromIncomingContext(stream.Context())
		if apiKey != "" && !slices.Contains(headers.Get("authorization"), "Bearer "+apiKey) {
			return status.Error(codes.PermissionDenied, "Request unauthorized.")
		}
		g.count(path.Base(method))
		// An empty message keeps the fields that it does not know, so it carries any other.
		var request, reply emptypb.Empty
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		if err := backend.Invoke(metadata.NewOutgoingContext(stream.Context(), headers), method, &request, &reply); err != nil {
			return err
		}
		return stream.SendMsg(&reply)
	})}
	if config != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(config)))
	}
	server := grpc.NewServer(options...)
	go func() { _ = server.Serve(listener) }() // It ends when it is stopped.
	t.Cleanup(func() { server.Stop(); _ = backend.Close() })
	return g
}
