package session

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/provenance"
)

const (
	// censusInterval is how long a count stands.
	censusInterval = 3 * time.Second
	// firstCensus waits for all workers to see the ticket.
	firstCensus = watchInterval + watchInterval/5
	// longPoll is the most that a live worker takes from one request for work to the next.
	longPoll = 75 * time.Second
)

// identity tells other workers, through Temporal, how many cores this one has.
func identity(cores int) string {
	return fmt.Sprintf("%d cores of %d@%s", cores, os.Getpid(), provenance.Here().Host)
}

// census estimates how many cores each of a session's trials can have.
type census struct {
	client client.Client
	ticket artifacts.Ticket

	mutex sync.Mutex
	due   time.Time
	cores int
}

// Too high an estimate only makes shares smaller than they need be.
func newCensus(c client.Client, ticket artifacts.Ticket) *census {
	return &census{client: c, ticket: ticket, due: time.Now().Add(firstCensus), cores: math.MaxInt32}
}

func (c *census) coresPerTrial(ctx context.Context) int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if time.Now().Before(c.due) {
		return c.cores
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	cores, err := countCores(ctx, c.client, c.ticket)
	batch, other := c.client.DescribeWorkflowExecution(ctx, c.ticket.Workflow(), "")
	if c.due = time.Now().Add(censusInterval); errors.Join(err, other) == nil && cores > 0 {
		trials := max(1, len(batch.GetPendingChildren()))
		c.cores = (cores + trials - 1) / trials
	}
	return c.cores
}

// countCores adds up the workers that have asked for a session's work lately. Some may have died since.
func countCores(ctx context.Context, c client.Client, ticket artifacts.Ticket) (total int, err error) {
	// The plain call sees only one of a queue's partitions.
	queue, err := c.DescribeTaskQueueEnhanced(ctx, client.DescribeTaskQueueEnhancedOptions{TaskQueue: ticket.TaskQueue(), ReportPollers: true})
	counted := map[string]bool{}
	for _, kind := range queue.VersionsInfo[client.UnversionedBuildID].TypesInfo { //nolint:staticcheck // Its successor has no pollers.
		for _, poller := range kind.Pollers {
			number, _, _ := strings.Cut(poller.Identity, " ")
			if cores, err := strconv.Atoi(number); err == nil && !counted[poller.Identity] && time.Since(poller.LastAccessTime) < longPoll {
				counted[poller.Identity], total = true, total+cores
			}
		}
	}
	return total, err
}
