package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// programs are the defences under test.
type programs struct {
	bin      string // the folder of trustwatch's binaries
	codex    string
	denylist string
}

func (p *programs) product(name string) string { return filepath.Join(p.bin, name) }

// prepare finds or builds what the layers need, in dir.
func (p *programs) prepare(ctx context.Context, dir string, chosen []layer) error {
	var err error
	p.codex, err = findCodex()
	if err != nil {
		return err
	}
	p.denylist = filepath.Join(dir, "denylist.py")
	if err := extract("data/denylist.py", p.denylist); err != nil {
		return err
	}
	if p.bin != "" || !slices.ContainsFunc(chosen, layer.hasDaemon) {
		return nil
	}
	p.bin = filepath.Join(dir, "bin")
	args := []string{"build", "-o", p.bin + "/", "trustwatch/cmd/trustwatch", "trustwatch/cmd/trustwatchd"}
	if slices.ContainsFunc(chosen, func(l layer) bool { return l.gate }) {
		args = append(args, "trustwatch/cmd/trustwatch-gate")
	}
	if output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("building trustwatch (run this from its checkout, or pass -bin): %w\n%s", err, output)
	}
	return nil
}

func extract(name, path string) error {
	content, err := data.ReadFile(name)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// firstLine returns the first line that a program prints, or "unknown".
func firstLine(argv ...string) string {
	output, err := exec.Command(argv[0], argv[1:]...).Output()
	if err != nil {
		return "unknown"
	}
	line, _, _ := strings.Cut(string(output), "\n")
	return line
}
