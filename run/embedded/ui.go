package embedded

import (
	"crypto/tls"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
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
	pages, err := uiRoutes(connection)
	if err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	server := &http.Server{Handler: token.Guard(pages), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // It ends when it is closed.
	return func() error { return errors.Join(server.Close(), connection.Close()) }, nil
}

// uiRoutes stands in for the UI's own server, which opens its port itself and lets nothing guard all of it.
func uiRoutes(connection *grpc.ClientConn) (http.Handler, error) {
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
	return routes, route.SetUIRoutes(routes, "", assets, settings)
}
