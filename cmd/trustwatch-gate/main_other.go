//go:build !linux

package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Fprintln(os.Stderr, "trustwatch-gate: it needs Linux; use `trustwatch check -- COMMAND` here")
	os.Exit(2)
}
