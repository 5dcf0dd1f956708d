//go:build integration && linux

package cli

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/evolane/evolane/internal/servertest"
)

// mustRun runs a program that must succeed, and returns its stdout.
func mustRun(t *testing.T, command ...string) string {
	t.Helper()
	var stderr output
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, &stderr)
	}
	return string(stdout)
}

func TestIntegrationCompose(t *testing.T) {
	config := []string{"docker-compose", "--file", "../deploy/compose.yaml", "config", "--format", "json"}
	if said, err := exec.Command(config[0], config[1:]...).CombinedOutput(); err == nil || !strings.Contains(string(said), "deploy/env.sh") {
		t.Errorf("without passwords: %v\n%s", err, said)
	}
	folder := t.TempDir()
	mustRun(t, "../deploy/env.sh", folder)
	var project struct {
		Services map[string]struct {
			Ports []struct {
				Host string `json:"host_ip"`
			}
			Environment map[string]string
		}
	}
	check(t, json.Unmarshal([]byte(mustRun(t, append([]string{config[0], "--env-file", folder + "/env"}, config[1:]...)...)), &project))
	for name, service := range project.Services {
		for _, port := range service.Ports {
			if port.Host != "127.0.0.1" {
				t.Errorf("%s publishes a port on %q", name, port.Host)
			}
		}
	}
	secret := project.Services["worker"].Environment["AWS_SECRET_ACCESS_KEY"]
	if len(secret) != 40 || secret != project.Services["s3"].Environment["MINIO_ROOT_PASSWORD"] {
		t.Error("the workers do not get the generated password of the S3 server")
	}
	if key := project.Services["worker"].Environment[secretVariable]; len(key) != 40 || key != project.Services["scheduler"].Environment[secretVariable] {
		t.Error("the workers do not get the generated secret of the scheduler")
	}
}

// An API server without nodes checks the manifests, also against the strictest pod security standard.
func TestIntegrationKubernetes(t *testing.T) {
	kubectl := servertest.Kubernetes(t)
	mustRun(t, append(kubectl, "label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted")...)
	applied := mustRun(t, append(kubectl, "apply", "--kustomize", "../deploy/kubernetes", "--validate=strict", "--warnings-as-errors")...)
	if !strings.Contains(applied, "deployment.apps/evolane-worker created") {
		t.Errorf("kubectl says %q", applied)
	}
}

// host is a network namespace.
type host struct {
	t    *testing.T
	name string
}

func newHost(t *testing.T) host {
	h := host{t, "evolane-" + rand.Text()[:8]}
	mustRun(t, "ip", "netns", "add", h.name)
	t.Cleanup(func() { mustRun(t, "ip", "netns", "delete", h.name) })
	h.ip("link set lo up")
	return h
}

func (h host) ip(args string) {
	mustRun(h.t, append([]string{"ip", "-n", h.name}, strings.Fields(args)...)...)
}

// link joins another host to this one, and returns this one's address there.
func (h host) link(other host, n int) string {
	h.ip(fmt.Sprintf("link add name node%d type veth peer name head netns %s", n, other.name))
	h.ip(fmt.Sprintf("address add 10.0.%d.1/24 dev node%[1]d", n))
	h.ip(fmt.Sprintf("link set node%d up", n))
	other.ip(fmt.Sprintf("address add 10.0.%d.2/24 dev head", n))
	other.ip("link set head up")
	return fmt.Sprintf("10.0.%d.1", n)
}

// shell starts a line of bash on the host. It gets SIGTERM when the test ends, so that it can clean up.
func (h host) shell(u *user, line string) *process {
	p := u.startProgram("", "ip", "netns", "exec", h.name, "bash", "-ec", line)
	h.t.Cleanup(func() {
		_ = p.Process.Signal(syscall.SIGTERM) // It may have ended.
		<-p.ended
	})
	return p
}

// The recipe of docs/cluster.md, with a head node and two other hosts.
func TestIntegrationRecipe(t *testing.T) {
	self, err := os.Executable()
	check(t, err)
	deploy, err := filepath.Abs("../deploy")
	check(t, err)
	bin := t.TempDir()
	check(t, os.Symlink(self, filepath.Join(bin, "evolane")))
	count := newTally(t)
	u := newUser(t, "PATH="+bin+":"+os.Getenv("PATH"), "EVOLANE_ALLOW_COMMAND=true", "EVOLANE_WORKERS=1", slow)
	check(t, os.Symlink(deploy, filepath.Join(u.dir, "deploy")))
	head, first, second := newHost(t), newHost(t), newHost(t)
	const env = "source evolane-cluster/env; "

	servers := head.shell(u, "exec deploy/local.sh --no-worker")
	u.expect(head.shell(u, `for key in host worker stranger; do ssh-keygen -q -t ed25519 -N "" -f $key; done
		echo "restrict,port-forwarding,permitopen=\"127.0.0.1:7233\",permitopen=\"127.0.0.1:9000\",permitlisten=\"127.0.0.1:1\",command=\"false\" $(cat worker.pub)" >authorized_keys
		echo "head $(cat host.pub)" >known_hosts`), 0)
	// As root, sshd would want an account and a folder of its own.
	sshd := head.shell(u, `exec unshare --map-user=nobody "$(command -v sshd)" -D -e -p 2222 -f /dev/null -h "$PWD/host" -o PidFile=none -o StrictModes=no \
		-o AuthorizedKeysFile="$PWD/authorized_keys" -o AuthenticationMethods=publickey -o PerSourcePenalties=no`)
	u.awaitMention(sshd, "listening")
	u.awaitMention(servers, "The cluster is up")
	to := func(address, key string) string {
		return " -p 2222 -F none -o HostKeyAlias=head -o UserKnownHostsFile=known_hosts -o IdentitiesOnly=yes -i " + key + " nobody@" + address
	}
	addresses := []string{head.link(first, 1), head.link(second, 2)}

	u.expect(head.shell(u, env+secretVariable+"= evolane worker"), 1, secretVariable)
	if open := u.expect(head.shell(u, "find evolane-cluster -perm /077"), 0).stdout.String(); open != "" {
		t.Errorf("other accounts may use:\n%s", open)
	}
	u.expect(first.shell(u, env+"evolane list --s3-endpoint http://"+net.JoinHostPort(addresses[0], "9000")), 1, "refused")
	u.expect(first.shell(u, ": <>/dev/tcp/"+addresses[0]+"/7233"), 1, "refused")
	u.expect(first.shell(u, env+"exec deploy/join.sh"+to(addresses[0], "stranger")), 255, "Permission denied")

	joined := first.shell(u.with(count.variable()), env+"exec deploy/join.sh"+to(addresses[0], "worker"))
	job := second.shell(u.with("SLURM_CPUS_PER_TASK=2", "SLURM_SUBMIT_DIR="+u.dir), env+"exec deploy/slurm.sh"+to(addresses[1], "worker"))
	u.awaitMention(joined, "working with 1 core")
	u.awaitMention(job, "working with 2 cores")
	u.expect(head.shell(u, env+"evolane "+strings.Join(sleepy(t, "b", "--detach"), " ")), 0)
	u.eventually("the first host works", func() bool { return count.episodes() > 0 })

	// The namespace holds only this test's tunnel.
	u.expect(first.shell(u, `for pid in $(ip netns pids `+first.name+`); do if [ "$(cat /proc/$pid/comm)" = ssh ]; then kill $pid || true; fi; done`), 0)
	u.awaitMention(job, "leaving")
	u.eventually("the first host is back", func() bool { return strings.Count(joined.stderr.String(), "working with") == 2 })
	u.expect(head.shell(u, env+"evolane audit b --expect "+alone(t, sleepy(t, "b"))), 0)

	for _, p := range []*process{joined, job, servers, sshd} {
		u.signal(p, syscall.SIGTERM)
		<-p.ended
	}
	u.awaitMention(job, "drained")
	u.eventually("nothing is left running", func() bool {
		return mustRun(t, "ip", "netns", "pids", head.name)+mustRun(t, "ip", "netns", "pids", first.name)+mustRun(t, "ip", "netns", "pids", second.name) == ""
	})
}
