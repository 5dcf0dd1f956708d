package embedded

import (
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/temporalio/ui-server/v2/server/api"
	"github.com/temporalio/ui-server/v2/server/config"
	"github.com/temporalio/ui-server/v2/server/route"
	"github.com/temporalio/ui-server/v2/server/rpc"
	"github.com/temporalio/ui-server/v2/ui"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"

	"github.com/evolane/evolane/internal/secret"
)

// serveUI serves Temporal's web pages, read-only, until stop is called.
func serveUI(listener net.Listener, frontend string, keys *tls.Config, token secret.Token) (stop func() error, err error) {
	connection, err := rpc.Dial(frontend, keys)
	if err != nil {
		return nil, err
	}
	pages, err := uiRoutes(connection, token.Root())
	if err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	server := &http.Server{Handler: token.GuardPages(http.StripPrefix(token.Root(), pages)), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // It ends when it is closed.
	return func() error { return errors.Join(server.Close(), connection.Close()) }, nil
}

// uiRoutes stands in for the UI's own server, which opens its port itself and lets nothing guard all of it.
func uiRoutes(connection *grpc.ClientConn, root string) (http.Handler, error) {
	settings, err := config.NewConfigProviderWithRefresh(&config.Config{
		TemporalGRPCAddress: connection.Target(), DefaultNamespace: Namespace, DisableWriteActions: true, DisableNewsFetch: true,
	})
	if err != nil {
		return nil, err
	}
	assets, err := ui.Assets()
	if err == nil {
		assets, err = fs.Sub(assets, "local")
	}
	if err != nil {
		return nil, err
	}
	routes := echo.New()
	routes.Logger.SetOutput(io.Discard)
	calls := routes.Group("/api/v1", route.DisableWriteMiddleware(settings))
	calls.GET("/settings", api.GetSettings(settings))
	calls.GET("/ui-extensions", api.GetUIExtensions(settings, nil))
	calls.GET(api.WorkflowRawHistoryUrl, api.WorkflowRawHistoryHandler(workflowservice.NewWorkflowServiceClient(connection)))
	calls.Any("/*", api.TemporalAPIHandler(settings, nil, connection))
	route.SetRenderRoute(routes, "/")
	index, err := fs.ReadFile(assets, "index.html")
	err = errors.Join(err, route.SetUIRoutes(routes, "", assets, settings))
	routes.GET("/*", func(c echo.Context) error {
		c.Response().Header().Set("Content-Security-Policy", "frame-src 'self'")
		// The dashboard relays these pages under a path of its own.
		return c.HTML(http.StatusOK, rebase(string(index), cmp.Or(c.Request().Header.Get("X-Forwarded-Prefix"), root)))
	})
	return routes, err
}

// rebase moves the UI's page under a path. The UI's own publicPath would
// drop the page's security policy, which names its script by hash.
func rebase(page, path string) string {
	path = (&url.URL{Path: path}).EscapedPath()
	moved := strings.NewReplacer(`base: ""`, `base: "`+path+`"`, `"/_app/`, `"`+path+"/_app/").Replace(page)
	return strings.Replace(moved, scriptHash(page), scriptHash(moved), 1)
}

func scriptHash(page string) string {
	_, script, _ := strings.Cut(page, "<script>")
	script, _, _ = strings.Cut(script, "</script>")
	sum := sha256.Sum256([]byte(script))
	return base64.StdEncoding.EncodeToString(sum[:])
}
