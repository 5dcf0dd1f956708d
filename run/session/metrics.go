package session

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/evolane/evolane/internal/secret"
)

// Handler serves Prometheus metrics at /metrics and a health check at /healthz. Without
// the token, which a container's probe cannot have, there is only the check's status code.
func (w *Worker) Handler(token secret.Token) http.Handler {
	registry := prometheus.NewRegistry()
	counter := func(name, help string, value *atomic.Int64) prometheus.Collector {
		return prometheus.NewCounterFunc(prometheus.CounterOpts{Namespace: "evolane", Name: name, Help: help}, func() float64 { return float64(value.Load()) })
	}
	gauge := func(name, help string, value func() float64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: "evolane", Name: name, Help: help}, value)
	}
	machine := w.Site.Machine
	registry.MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		counter("evaluations_total", "True evaluations in the checkpoints that this worker stored.", &machine.Meter.Evaluations),
		counter("task_steps_total", "Task steps in those evaluations.", &machine.Meter.Steps),
		counter("checkpoints_total", "Checkpoints stored.", &machine.Meter.Heads),
		counter("checkpoints_lost_total", "Checkpoints that another worker stored first.", &machine.Meter.Adopted),
		counter("shared_evaluations_total", "Slow evaluations run as a share of a step.", &machine.Meter.Shared),
		gauge("batches", "Batches that this worker serves.", func() float64 { return float64(w.serving.Load()) }),
		gauge("cores", "Cores that this worker may use.", func() float64 { return float64(machine.Pool.Size()) }),
	)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", token.Guard(promhttp.HandlerFor(registry, promhttp.HandlerOpts{})))
	mux.HandleFunc("GET /healthz", func(out http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
		defer cancel()
		switch err := w.health(ctx); {
		case err == nil:
			fmt.Fprintln(out, "ok")
		case token.Opens(r):
			http.Error(out, err.Error(), http.StatusServiceUnavailable)
		default:
			out.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	return mux
}
