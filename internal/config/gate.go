package config

import (
	"fmt"
	"time"

	"trustwatch/internal/gate/wire"
)

// Gate configures the daemon's use of trustwatch-gate on Linux.
type Gate struct {
	Enabled    bool     `yaml:"enabled"`     // use the gate whenever it is there
	FailClosed bool     `yaml:"fail_closed"` // deny a read that could not be judged
	Timeout    Duration `yaml:"timeout"`     // the longest that an open waits
}

func defaultGate() Gate { return Gate{Enabled: true, Timeout: Duration(3 * time.Second)} }

// Validate keeps the timeout to what the gate grants, and long enough for a verdict.
func (g Gate) Validate() error {
	const shortest = 100 * time.Millisecond
	if timeout := time.Duration(g.Timeout); timeout < shortest || timeout > wire.MaxTimeout {
		return fmt.Errorf("a timeout of %s is out of range; choose one from %s to %s", timeout, shortest, wire.MaxTimeout)
	}
	return nil
}
