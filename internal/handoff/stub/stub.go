// Package stub recognises the files that hook managers and Python's virtual
// environment tools generate. A stub is known by the digest of all of its text
// with the variable slots blanked, so a marker comment proves nothing and an
// added line makes it a different file. The package does no I/O.
package stub

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"strings"
	"sync"
)

//go:generate go run ./regenerate

// maxSize is well above the largest stub, PowerShell's activation script.
const maxSize = 64 << 10

// Stub describes a generated file.
type Stub struct {
	Tool   string // husky, lefthook, pre-commit, prek, git-lfs or venv
	Digest string // SHA-256 of the text with its slots blanked, in hex

	// Known is set when a released version of the tool writes this text.
	// Otherwise the file only looks like a stub, and could do anything.
	Known bool

	// Programs are the slots that get executed or sourced: absolute, or
	// relative to the work tree.
	Programs []string

	// Fallbacks are files, relative to the work tree, that usually do not
	// exist, and that the stub may run in place of the tool when they do.
	Fallbacks []string

	// Loads are the files that it sources or imports, relative to its own directory.
	Loads []string

	Config      string // the tool's configuration, relative to the work tree
	Environment string // the virtual environment that it puts on PATH
}

// Recognise reports whether a file with this base name and content is, or
// looks like, a generated stub.
func Recognise(name string, data []byte) (Stub, bool) {
	// NUL marks a blanked slot, so a text that holds one could forge a digest.
	if len(data) > maxSize || bytes.IndexByte(data, 0) >= 0 {
		return Stub{}, false
	}
	for _, read := range readers {
		file := draft{name: name, text: string(data)}
		if !read(&file) {
			continue
		}
		sum := sha256.Sum256([]byte(file.text))
		file.Digest = hex.EncodeToString(sum[:])
		file.Known = released()[file.Digest] == file.Tool
		return file.Stub, true
	}
	return Stub{}, false
}

// A reader reports whether the draft has the outline of its kind of stub. If
// so, it blanks the slots and fills in the description.
var readers = []func(*draft) bool{
	readHuskyHook, readHuskyRunner, readLefthook, readPreCommit, readPrek, readGitLFS,
	readActivation, readPathFile, readStartupModule,
}

//go:embed digests.txt
var digestTable string

// released maps each known digest to its tool.
var released = sync.OnceValue(func() map[string]string {
	tools := map[string]string{}
	for line := range strings.Lines(digestTable) {
		if fields := strings.Fields(line); len(fields) >= 2 && fields[0] != "#" {
			tools[fields[0]] = fields[1]
		}
	}
	return tools
})
