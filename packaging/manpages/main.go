// Command manpages writes a man page for each command into a directory.
package main

import (
	"errors"
	"log"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"trustwatch/internal/cli"
	"trustwatch/internal/daemon"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manpages DIR")
	}
	if err := errors.Join(write(cli.Manual(), os.Args[1]), write(daemon.Command(), os.Args[1])); err != nil {
		log.Fatal(err)
	}
}

func write(root *cobra.Command, dir string) error {
	root.DisableAutoGenTag = true
	return doc.GenManTree(root, &doc.GenManHeader{Source: "trustwatch", Manual: "trustwatch manual"}, dir)
}
