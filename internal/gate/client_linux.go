package gate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"trustwatch/internal/api"
	"trustwatch/internal/gate/wire"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

const (
	greetingTimeout       = 2 * time.Second
	firstRetry, lastRetry = 50 * time.Millisecond, 3 * time.Second
)

// Client keeps the daemon connected to the gate whenever there is one.
type Client struct {
	guard   Guard
	socket  string
	dirs    *directories
	writers *writers
	ledger  *ledger

	mu       sync.Mutex // serialises Configure and Close
	settings Settings
	stop     func() // ends the goroutine that keeps the connection

	lost bool // a gate was there and is gone; owned by that goroutine
}

// NewClient returns a client that does nothing until Configure.
func NewClient(guard Guard, socket string) *Client {
	return &Client{
		guard: guard, socket: socket, dirs: newDirectories(), writers: newWriters(),
		ledger: &ledger{guard: guard, lastDenied: map[string]time.Time{}},
	}
}

// Configure applies the settings. It makes the first attempt to connect before
// it returns: a gate that is failing closed would deny the guard's own reads.
func (c *Client) Configure(settings Settings) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stop != nil && settings == c.settings {
		return
	}
	c.disconnect()
	c.settings, c.lost = settings, false
	if !settings.Enabled {
		c.releaseOrphan()
		c.guard.ClearProblem(api.ProblemGateDown, "")
		c.setState(api.GateDisabled)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	conn := c.connect()
	var running sync.WaitGroup
	running.Go(func() { c.keep(ctx, conn) })
	c.stop = func() {
		cancel()
		running.Wait()
	}
}

// Close has the gate release every directory, even if it would fail closed.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.disconnect()
	c.ledger.flush()
}

func (c *Client) disconnect() {
	if c.stop != nil {
		c.stop()
		c.stop = nil
	}
}

// releaseOrphan frees the directories that an earlier daemon left failing closed.
func (c *Client) releaseOrphan() {
	if conn, err := greet(c.socket, c.settings); err == nil {
		sayGoodbye(conn)
		conn.Close()
	}
}

// Track says that a directory holds handoff files, or no longer does. It never waits.
func (c *Client) Track(dir string, present bool) { c.dirs.set(dir, present) }

// Witness names the process that changed path at about the time given.
func (c *Client) Witness(path string, at time.Time) (model.Writer, bool) {
	return c.writers.find(path, at, c.dirs.gatesParentOf(path))
}

func (c *Client) keep(ctx context.Context, conn *wire.Conn) {
	for retry := firstRetry; ; retry = min(2*retry, lastRetry) {
		if conn != nil {
			newSession(c, conn).run(ctx)
			if ctx.Err() != nil {
				return
			}
			c.lost, retry = true, firstRetry
			c.guard.Record(model.Entry{
				Event: model.EventGap,
				Note:  "the gate stopped; until it is back, files are guarded only after they are written",
			})
			c.reportDown(errors.New("the connection to it ended"))
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(retry):
		}
		conn = c.connect()
	}
}

// connect returns nil, having said why, if there is no gate to use.
func (c *Client) connect() *wire.Conn {
	conn, err := greet(c.socket, c.settings)
	if err != nil {
		c.reportDown(err)
		return nil
	}
	if c.lost {
		c.guard.Record(model.Entry{Event: model.EventAdmin, Note: "the gate is back"})
	}
	c.lost = false
	c.guard.ClearProblem(api.ProblemGateDown, "")
	c.setState(api.GateStarting)
	return conn
}

func (c *Client) reportDown(cause error) {
	absent := errors.Is(cause, fs.ErrNotExist)
	if absent && !c.lost && !c.settings.FailClosed {
		c.guard.ClearProblem(api.ProblemGateDown, "")
		c.setState(api.GateAbsent)
		return
	}
	if absent || errors.Is(cause, unix.ECONNREFUSED) {
		cause = fmt.Errorf("nothing listens on %s", display.Line(c.socket))
	}
	c.setState(api.GateDown)
	c.guard.SetProblem(model.Problem{
		Code:    api.ProblemGateDown,
		Message: fmt.Sprintf("the gate holds no opens: %v", cause),
		Fix:     "run `sudo systemctl restart trustwatch-gate`, or set gate.enabled to false",
		Failing: c.settings.FailClosed,
	})
}

func (c *Client) setState(state string) {
	c.guard.SetComponent(model.Component{Name: api.GateComponent, State: state})
}

func greet(socket string, settings Settings) (*wire.Conn, error) {
	conn, err := wire.Dial(socket)
	if err != nil {
		return nil, err
	}
	conn.SetDeadline(time.Now().Add(greetingTimeout))
	if err := exchangeHello(conn, socket, settings); err != nil {
		conn.Close()
		return nil, err
	}
	conn.SetDeadline(time.Time{})
	return conn, nil
}

func exchangeHello(conn *wire.Conn, socket string, settings Settings) error {
	// Whoever listens gets descriptors of the user's directories, and is believed about writers.
	if conn.Peer.Uid != 0 {
		return fmt.Errorf("its socket belongs to uid %d, not to root", conn.Peer.Uid)
	}
	proof, err := unix.Open(wire.ProofPath(socket), unix.O_WRONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return errors.New("this daemon cannot open its proof file for writing, as if in a sandbox: " + err.Error())
	}
	defer unix.Close(proof)
	hello := wire.Header{
		Kind: wire.Hello, PID: int32(os.Getpid()), Timeout: settings.Timeout, FailClosed: settings.FailClosed,
	}
	if err := conn.Send(wire.Message{Header: hello}, proof); err != nil {
		return err
	}
	reply, fd, err := conn.Receive()
	wire.Release(fd)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return errors.New("it does not answer")
	case err == nil && reply.Text != "":
		return errors.New(reply.Text)
	}
	return err
}

// sayGoodbye makes the gate hang up, which it does once it has released everything.
func sayGoodbye(conn *wire.Conn) {
	conn.SetDeadline(time.Now().Add(greetingTimeout))
	_ = conn.Send(wire.Message{Header: wire.Header{Kind: wire.Goodbye}}, wire.NoFile)
}
