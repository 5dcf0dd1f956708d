//go:build integration && linux

package cli

import (
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/evolane/evolane/internal/servertest"
)

func (l lab) wrongAddressesAreNamed(t *testing.T) {
	dead, wrongSecret := servertest.FreeAddress(t), rand.Text()
	// It takes connections and never answers.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	silent := listener.Addr().String()

	u := l.member(t, "AWS_SHARED_CREDENTIALS_FILE=absent", "AWS_CONFIG_FILE=absent")
	mentions := map[*process][]string{}
	for variable, want := range map[string][]string{
		"AWS_SECRET_ACCESS_KEY=" + wrongSecret:             {"check the credentials", "signature"},
		"AWS_ACCESS_KEY_ID=nobody":                         {"check the credentials"},
		"AWS_ACCESS_KEY_ID=":                               {"found no credentials", "AWS_PROFILE"},
		"EVOLANE_STORE=s3://absent/runs":                   {"s3://absent/runs", "create the bucket"},
		"EVOLANE_S3_ENDPOINT=http://" + dead:               {dead, "refused"},
		"EVOLANE_S3_ENDPOINT=http://" + silent:             {silent, "no answer"},
		"EVOLANE_S3_ENDPOINT=https://" + l.s3.Address:      {"HTTP response to HTTPS client"},
		"EVOLANE_S3_ENDPOINT=http://" + l.temporal.Address: {"cannot use s3://", l.temporal.Address},
		"EVOLANE_TEMPORAL=" + dead:                         {"Temporal at " + dead, "refused"},
		"EVOLANE_TEMPORAL=" + silent:                       {"Temporal at " + silent, "no answer"},
		"EVOLANE_TEMPORAL_NAMESPACE=absent":                {`namespace "absent"`, "not found"},
	} {
		mentions[u.with(variable).start(short("b", "--detach")...)] = want
	}
	mentions[u.with("EVOLANE_TEMPORAL="+dead).start("worker")] = []string{dead}
	for p, want := range mentions {
		said := u.expect(p, 1, want...).stderr.String()
		t.Log(strings.TrimSpace(said))
		if strings.Contains(said, wrongSecret) || strings.Contains(said, l.s3.SecretKey) {
			t.Error("that holds a secret")
		}
	}
	if left := l.objects(t); len(left) > 0 {
		t.Errorf("the refused commands left %d objects", len(left))
	}
}

func (l lab) gatewaysAuthenticate(t *testing.T) {
	server, client, stranger := servertest.NewCertificate(t), servertest.NewCertificate(t), servertest.NewCertificate(t)
	behind := func(clients tls.ClientAuthType, apiKey string) *user {
		config := &tls.Config{Certificates: []tls.Certificate{server.Certificate}, ClientAuth: clients, ClientCAs: client.Authority}
		return l.member(t, "EVOLANE_TEMPORAL="+servertest.TemporalGateway(t, l.temporal, config, apiKey).Address)
	}
	trust := "EVOLANE_TEMPORAL_CA=" + server.CertFile
	as := func(c servertest.Certificate) []string {
		return []string{trust, "EVOLANE_TEMPORAL_CERT=" + c.CertFile, "EVOLANE_TEMPORAL_KEY=" + c.KeyFile}
	}
	plain, mutual, keyed := behind(tls.NoClientCert, ""), behind(tls.RequireAndVerifyClientCert, ""), behind(tls.NoClientCert, "right")

	plain.fails(1, "--temporal-tls", "worker")
	plain.fails(1, "unknown authority", "worker", "--temporal-tls")
	mutual.with(trust).fails(1, "--temporal-cert", "worker")
	mutual.with(as(stranger)...).fails(1, "--temporal-cert", "worker")
	keyed.with(trust, "EVOLANE_TEMPORAL_API_KEY=wrong").fails(1, "EVOLANE_TEMPORAL_API_KEY", "worker")

	want := alone(t, short("b"))
	// A key that was read from a file ends in a line break.
	for name, u := range map[string]*user{"plain": plain.with(trust), "mutual": mutual.with(as(client)...), "keyed": keyed.with(trust, "EVOLANE_TEMPORAL_API_KEY=right\n")} {
		u.ok(short(name)...)
		u.hasDigest(name, want)
	}
}

func (l lab) secretsStayHome(t *testing.T) {
	certificate, apiKey := servertest.NewCertificate(t), rand.Text()
	gateway := servertest.TemporalGateway(t, l.temporal, &tls.Config{Certificates: []tls.Certificate{certificate.Certificate}}, apiKey)
	u := l.member(t, slow, "EVOLANE_TEMPORAL="+gateway.Address, "EVOLANE_TEMPORAL_CA="+certificate.CertFile, "EVOLANE_TEMPORAL_API_KEY="+apiKey)
	w := u.worker()
	run := u.expect(u.start(sleepy(t, "secretive", "--evaluations", "40")...), 0)

	_, metrics := w.get("/metrics")
	places := map[string]string{
		"the output of run": run.stdout.String() + run.stderr.String(), "the worker's log": w.stderr.String(),
		"the metrics": metrics, "the audit": u.ok("audit", "secretive", "--format", "json"),
	}
	for key, data := range l.objects(t) {
		places[key] = string(data)
	}
	var workflows []struct{ Execution struct{ WorkflowID string } }
	check(t, json.Unmarshal(l.ask(t, "workflow", "list", "--query", `WorkflowId STARTS_WITH "secretive."`), &workflows))
	if len(workflows) != 2 {
		t.Fatalf("found %d workflows, want the batch's and the trial's", len(workflows))
	}
	for _, workflow := range workflows {
		id := workflow.Execution.WorkflowID
		places[id] = string(l.ask(t, "workflow", "show", "--workflow-id", id, "--output", "text", "--detailed"))
		if !strings.Contains(places[id], "Digest") {
			t.Errorf("the payloads of %s are not in plain text:\n%s", id, places[id])
		}
	}
	for place, text := range places {
		for _, secret := range []string{apiKey, l.s3.SecretKey, l.s3.AccessKey} {
			if strings.Contains(text, secret) {
				t.Errorf("%s holds a secret", place)
			}
		}
	}
}

// ask runs Temporal's own command line.
func (l lab) ask(t *testing.T, args ...string) []byte {
	t.Helper()
	answer, err := exec.Command("temporal", append([]string{"--address", l.temporal.Address, "--output", "json"}, args...)...).Output()
	check(t, err)
	return answer
}
