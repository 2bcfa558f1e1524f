package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// history is a copy of a repository's newest first-parent commits, in a straight line.
type history struct {
	name     string
	upstream string   // a bare repository
	commits  []commit // the first is the state that the others start from
}

type commit struct {
	id       string // in the copy
	original string
	changes  []change
}

// change is what a commit does to one file.
type change struct {
	path   string
	from   string // its earlier path, if it is renamed
	mode   string // as git writes it
	object string
	edited bool // its content or mode is new
}

// The modes of git that are not a plain file's.
const (
	modeDeleted    = "000000"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// copyHistory leaves behind the source's settings and hooks, its submodules, and files that it lacks.
func copyHistory(ctx context.Context, source string, count int, scratch string) (history, error) {
	source, err := filepath.Abs(source)
	if err != nil {
		return history{}, err
	}
	originals, err := readCommits(ctx, source, count, "--no-renames")
	if err != nil {
		return history{}, err
	}
	h := history{name: filepath.Base(strings.TrimSuffix(strings.TrimSuffix(source, ".git"), "/"))}
	h.upstream, err = os.MkdirTemp(scratch, "upstream")
	if err != nil {
		return history{}, err
	}
	if _, err := git(ctx, h.upstream, "init", "--bare", "--template=", "--initial-branch=main"); err != nil {
		return history{}, err
	}
	if err := importCommits(ctx, source, originals, h.upstream); err != nil {
		return history{}, err
	}
	h.commits, err = readCommits(ctx, h.upstream, count, "--find-renames")
	for i := range h.commits {
		h.commits[i].original = originals[i].id
	}
	return h, err
}

// readCommits returns the newest commits, oldest first, after one that adds all that they start from.
func readCommits(ctx context.Context, dir string, count int, renames string) ([]commit, error) {
	limit := fmt.Sprint("--max-count=", count+1)
	listed, err := output(sourceCommand(ctx, dir, "rev-list", "--first-parent", "--reverse", limit, "HEAD", "--"), "")
	if err != nil {
		return nil, err
	}
	ids := strings.Fields(listed)
	nothing, err := output(sourceCommand(ctx, dir, "hash-object", "-t", "tree", "--stdin"), "")
	if err != nil {
		return nil, err
	}
	first, err := output(sourceCommand(ctx, dir, "diff-tree", "-r", "-z", strings.TrimSpace(nothing), ids[0]), "")
	if err != nil {
		return nil, err
	}
	var pairs strings.Builder
	for i, id := range ids[1:] {
		fmt.Fprintln(&pairs, id, ids[i])
	}
	rest, err := output(sourceCommand(ctx, dir, "diff-tree", "-r", "-z", renames, "--always", "--stdin"), pairs.String())
	if err != nil {
		return nil, err
	}
	return parseChanges(ids[0] + "\x00" + first + rest)
}

// parseChanges reads what `git diff-tree -r -z --stdin` prints.
func parseChanges(raw string) ([]commit, error) {
	var commits []commit
	for fields := strings.Split(strings.TrimSuffix(raw, "\x00"), "\x00"); len(fields) > 0; {
		if !strings.HasPrefix(fields[0], ":") {
			commits = append(commits, commit{id: fields[0]})
			fields = fields[1:]
			continue
		}
		var oldMode, oldObject, status string
		var c change
		_, err := fmt.Sscanf(fields[0], ":%s %s %s %s %s", &oldMode, &c.mode, &oldObject, &c.object, &status)
		paths := 1
		if strings.HasPrefix(status, "R") {
			paths = 2
		}
		if err != nil || len(fields) <= paths || len(commits) == 0 {
			return nil, fmt.Errorf("git described a change as %q", fields[0])
		}
		c.path, c.edited = fields[paths], c.mode != oldMode || c.object != oldObject
		if paths == 2 {
			c.from = fields[1]
		}
		if isWorkTreePath(c.path) {
			last := &commits[len(commits)-1]
			last.changes = append(last.changes, c)
		}
		fields = fields[1+paths:]
	}
	return commits, nil
}

// isWorkTreePath is false for what git itself would refuse to check out.
func isWorkTreePath(path string) bool {
	return !slices.ContainsFunc(strings.Split(strings.ToLower(path), "/"), func(name string) bool {
		return slices.Contains([]string{"", ".", "..", ".git"}, name)
	})
}

func importCommits(ctx context.Context, source string, commits []commit, target string) error {
	objects, err := openBlobs(ctx, source)
	if err != nil {
		return err
	}
	defer objects.close()
	var complaints strings.Builder
	importer := gitCommand(ctx, target, "-c", "pack.compression=1", "fast-import", "--quiet", "--depth=0")
	importer.Stderr = &complaints
	pipe, err := importer.StdinPipe()
	if err == nil {
		err = importer.Start()
	}
	if err != nil {
		return err
	}
	err = errors.Join(writeImport(pipe, commits, objects), pipe.Close(), importer.Wait())
	if err != nil {
		return fmt.Errorf("copying the history: %w\n%s", err, &complaints)
	}
	return nil
}

var pathEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func writeImport(to io.Writer, commits []commit, objects *blobs) error {
	stream := bufio.NewWriter(to)
	for _, c := range commits {
		fmt.Fprint(stream, "commit refs/heads/main\ncommitter quiet <quiet@example.invalid> 1000000000 +0000\ndata 0\n")
		var written []change
		for _, file := range c.changes {
			// All go first, since a file may take the place of a folder.
			fmt.Fprintf(stream, "D \"%s\"\n", pathEscaper.Replace(file.path))
			if file.mode != modeDeleted && file.mode != modeSubmodule {
				written = append(written, file)
			}
		}
		for _, file := range written {
			content, err := objects.read(file.object)
			if errors.Is(err, errMissing) {
				continue
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(stream, "M %s inline \"%s\"\n", file.mode, pathEscaper.Replace(file.path))
			fmt.Fprintf(stream, "data %d\n%s\n", len(content), content)
		}
	}
	return stream.Flush()
}
