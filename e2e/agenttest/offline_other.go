//go:build !linux

package agenttest

import (
	"errors"
	"net"
	"os/exec"
)

func startOffline(*exec.Cmd) (net.Listener, error) { return nil, errors.New("only Linux has them") }
