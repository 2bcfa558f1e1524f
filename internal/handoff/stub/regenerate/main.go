// Regenerate adds to digests.txt the stubs that released versions of the real
// tools write. It installs each release that releases.txt does not list yet,
// with npm or micromamba, and runs it in a temporary directory.
//
//	go generate ./internal/handoff/stub     every source
//	go run ./regenerate uv husky            some sources, from the stub directory
//	go run ./regenerate -newest 3           the newest releases of each
//	go run ./regenerate -installed python   the copy on PATH, such as a distribution's
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"trustwatch/internal/handoff/stub"
)

const (
	digestsFile  = "digests.txt"
	releasesFile = "releases.txt"
)

func main() {
	newest := flag.Int("newest", 0, "take only this many releases of each source")
	installed := flag.Bool("installed", false, "run the copies on PATH instead of installing releases")
	flag.Parse()
	log.SetFlags(0)

	var failures error
	for _, source := range sources {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), source.name) {
			continue
		}
		if *installed {
			failures = errors.Join(failures, learn(source, ""))
		} else {
			failures = errors.Join(failures, learnReleases(source, *newest))
		}
	}
	if failures != nil {
		log.Fatal(failures)
	}
}

func learnReleases(source source, newest int) error {
	versions, err := source.releases()
	if err != nil {
		return fmt.Errorf("%s: %w", source.name, err)
	}
	if newest > 0 {
		versions = versions[:min(newest, len(versions))]
	}
	done, err := os.ReadFile(releasesFile)
	if err != nil {
		return err
	}
	var failures error
	for _, version := range versions {
		release := source.name + "@" + version
		if slices.Contains(strings.Fields(string(done)), release) {
			continue
		}
		err := learn(source, version)
		if err == nil {
			err = appendLine(releasesFile, release)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// learn records the stubs of one release, or with no version of the copy on PATH.
func learn(source source, version string) error {
	release := strings.TrimSuffix(source.name+"@"+version, "@")
	log.Print(release)
	first, second, err := source.samples(version)
	if err != nil {
		return fmt.Errorf("%s: %w", release, err)
	}
	table, err := os.ReadFile(digestsFile)
	if err != nil {
		return err
	}
	known := string(table)
	var failures error
	for i, file := range first {
		found, ok := stub.Recognise(file.name, file.data)
		again, _ := stub.Recognise(second[i].name, second[i].data)
		switch {
		case !ok:
			err = fmt.Errorf("%s: %s does not have the outline of a stub", release, file.origin)
		case found.Digest != again.Digest:
			err = fmt.Errorf("%s: %s has a slot that is not blanked", release, file.origin)
		case strings.Contains(known, found.Digest):
			continue
		default:
			known += found.Digest
			err = appendLine(digestsFile, strings.Join([]string{found.Digest, found.Tool, file.name, release}, " "))
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func appendLine(path, line string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, line)
	return errors.Join(err, file.Close())
}
