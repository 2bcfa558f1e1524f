// Command trustwatchd watches workspaces and quarantines what would run on the host.
package main

import (
	"os"

	"trustwatch/internal/daemon"
)

func main() { os.Exit(daemon.Main(os.Args[1:])) }
