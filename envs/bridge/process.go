// Package bridge runs simulators that live in other processes: Gymnasium
// environments, and any program that speaks the protocol in docs/simulators.md.
package bridge

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/evolane/evolane/internal/text/clip"
)

const (
	maxLine = 64 << 20
	// grace is how long a program has to exit once its input has ended.
	grace = 2 * time.Second
)

// defaultEnvironment suits processes that each have one core and must repeat
// themselves, and shows where Python crashes. The user's own variables win.
var defaultEnvironment = []string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "PYTHONHASHSEED=0", "PYTHONUNBUFFERED=1", "PYTHONFAULTHANDLER=1"}

// process is a running simulator that answers each line with a line.
type process struct {
	name    string
	input   *os.File
	output  *os.File
	replies *bufio.Reader
	printed tail
	// echoed says that the last reply was the same as the one before, as a duplicate would be.
	lastReply []byte
	echoed    bool
	// kill ends the process and all that it started.
	kill func()
	// exited is closed once status is set.
	exited chan struct{}
	status *os.ProcessState
}

func start(command []string, directory string) (*process, error) {
	cmd := exec.Command(command[0], command[1:]...)
	p := &process{name: command[0], exited: make(chan struct{})}
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = directory, &p.printed, grace/4
	cmd.Env = append(append([]string{}, defaultEnvironment...), cmd.Environ()...)
	// Unlike cmd.StdoutPipe, this pipe can still be read after the process has exited.
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	cmd.Stdout = theirs
	requests, input, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	defer requests.Close()
	cmd.Stdin = requests
	if p.kill, err = startTethered(cmd); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start %q: %w", p.name, err), output.Close(), input.Close())
	}
	p.kill = sync.OnceFunc(p.kill)
	p.input, p.output, p.replies = input, output, bufio.NewReaderSize(output, 64<<10)
	go func() {
		_ = cmd.Wait() // The state says more than the error.
		p.status = cmd.ProcessState
		p.kill()
		_ = p.input.Close() // A daemon may have left the group with the other end.
		close(p.exited)
	}()
	return p, nil
}

// killWith kills the process if the context ends before stop is called.
func (p *process) killWith(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, func() {
		p.kill()
		_ = p.output.Close() // A daemon may have left the group with the other end.
	})
}

// ended says why the output stopped short of a reply.
func (p *process) ended(ctx context.Context, asked string) error {
	if ctx.Err() != nil {
		return p.fail(asked, context.Cause(ctx))
	}
	_ = p.Close()
	return p.fail(asked, fmt.Errorf("it ended without a reply (%v)", p.status))
}

// fail ends the process, and adds what it last printed to the cause.
func (p *process) fail(asked string, cause error) error {
	_ = p.Close()
	cause = clip.Error(cause)
	if printed := p.printed.String(); printed != "" {
		cause = fmt.Errorf("%w\nits last output was:\n%s", cause, printed)
	}
	return fmt.Errorf("%s, asked to %s: %w", p.name, asked, cause)
}

// Close ends the program's input, and kills it if it does not take the hint.
func (p *process) Close() error {
	_ = p.input.Close()
	select {
	case <-p.exited:
	case <-time.After(grace):
		p.kill()
		<-p.exited
	}
	_ = p.output.Close() // A cancelled call has closed it already.
	return nil
}

// tail keeps the end of what is written to it.
type tail struct {
	mutex sync.Mutex
	text  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const keep = 2000
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, data[max(0, len(data)-keep):]...)
	t.text = t.text[max(0, len(t.text)-keep):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.text), "?"))
}
