package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Each script runs one tool in all the ways that change its stubs, with NAME in
// every slot, and leaves the stubs under the directory OUT.
//
//go:embed scripts
var scripts embed.FS

// source is a package whose releases write stubs.
type source struct {
	name     string // also that of its script
	npm      string // its name on npm; without one it comes from conda-forge
	oldest   string
	withDeps bool
}

var sources = []source{
	{name: "husky", npm: "husky", oldest: "7.0.0"},
	{name: "git-lfs", oldest: "3.0.0"},
	{name: "pre-commit", oldest: "2.16.0", withDeps: true},
	{name: "lefthook", npm: "lefthook-linux-x64", oldest: "1.4.0"},
	{name: "prek", npm: "@j178/prek-linux-x64-gnu", oldest: "0.3.0"},
	{name: "uv", oldest: "0.4.0"},
	{name: "virtualenv", oldest: "20.25.0", withDeps: true},
	{name: "python", oldest: "3.9.18"},
	{name: "setuptools", oldest: "65.0.0"},
}

var (
	npmVersion   = regexp.MustCompile(`"(\d+\.\d+\.\d+)"`)
	condaVersion = regexp.MustCompile(`"version": "(\d+\.\d+\.\d+)"`)
)

// releases lists the source's versions, newest first.
func (s source) releases() ([]string, error) {
	query, version := []string{"micromamba", "search", "-c", "conda-forge", "--json", s.name}, condaVersion
	if s.npm != "" {
		query, version = []string{"npm", "view", "--json", s.npm, "versions"}, npmVersion
	}
	listing, err := run("", nil, query...)
	var versions []string
	for _, match := range version.FindAllStringSubmatch(listing, -1) {
		if compareVersions(match[1], s.oldest) >= 0 {
			versions = append(versions, match[1])
		}
	}
	slices.SortFunc(versions, func(a, b string) int { return compareVersions(b, a) })
	return slices.Compact(versions), err
}

func compareVersions(a, b string) int {
	numbers := func(version string) (parts []int) {
		for part := range strings.SplitSeq(version, ".") {
			number, _ := strconv.Atoi(part)
			parts = append(parts, number)
		}
		return parts
	}
	return slices.Compare(numbers(a), numbers(b))
}

// install puts a release in dir/package, with its programs in bin below that.
func (s source) install(version, dir string) error {
	if s.npm != "" {
		tarball, err := run(dir, nil, "npm", "pack", "--silent", s.npm+"@"+version)
		if err != nil {
			return err
		}
		_, err = run(dir, nil, "tar", "xzf", strings.TrimSpace(tarball))
		return err
	}
	prefix := filepath.Join(dir, "package")
	create := []string{"micromamba", "create", "-qy", "--no-pyc", "-c", "conda-forge", "-p", prefix}
	if !s.withDeps {
		create = append(create, "--no-deps")
	}
	_, err := run(dir, nil, append(create, s.name+"=="+version)...)
	return err
}

// sample is a stub as a tool wrote it.
type sample struct {
	name   string
	origin string // which run of the tool wrote it
	data   []byte
}

// samples runs a release twice, with different values in the slots.
func (s source) samples(version string) (first, second []sample, err error) {
	dir, err := os.MkdirTemp("", "stubs")
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if version != "" {
		if err := s.install(version, dir); err != nil {
			return nil, nil, err
		}
	}
	first, err = s.generate(dir, "alpha")
	if err != nil {
		return nil, nil, err
	}
	second, err = s.generate(dir, "omega2")
	if err != nil {
		return nil, nil, err
	}
	if len(first) == 0 || len(first) != len(second) {
		return nil, nil, fmt.Errorf("two runs wrote %d and %d stubs", len(first), len(second))
	}
	return first, second, nil
}

func (s source) generate(dir, name string) ([]sample, error) {
	var script []byte
	for _, part := range []string{"environments", s.name} {
		text, err := scripts.ReadFile("scripts/" + part + ".sh")
		if err != nil {
			return nil, err
		}
		script = append(script, text...)
	}
	home, installed := filepath.Join(dir, name), filepath.Join(dir, "package")
	out := filepath.Join(home, "out")
	if err := os.MkdirAll(out, 0o700); err != nil {
		return nil, err
	}
	env := []string{
		"HOME=" + home, "NAME=" + name, "OUT=" + out, "PACKAGE=" + installed, "GIT_CONFIG_NOSYSTEM=1",
		"PATH=" + filepath.Join(installed, "bin") + ":" + os.Getenv("PATH"),
	}
	if _, err := run(home, env, "sh", "-euc", string(script)); err != nil {
		return nil, err
	}
	var samples []sample
	written := os.DirFS(out)
	err := fs.WalkDir(written, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(written, path)
		if len(data) > 0 {
			samples = append(samples, sample{name: entry.Name(), origin: path, data: data})
		}
		return err
	})
	return samples, err
}

func run(dir string, env []string, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Minute)
	defer cancel()
	var stderr strings.Builder
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.Env, command.Stderr = dir, env, &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", argv[0], err, strings.TrimSpace(stderr.String()))
	}
	return string(output), nil
}
