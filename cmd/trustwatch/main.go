// Command trustwatch shows what the daemon has seen and decides on it.
package main

import (
	"os"

	"trustwatch/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
