package proc

import (
	"os"
	"strings"
)

// ReadOnlyBinders lists the processes that see a read-only mount exactly at
// path, which is how bubblewrap protects one file in a writable folder.
//
// A bind follows its file through a rename or an exchange, and vanishes when
// the file is unlinked or renamed over. So after a swap, ask about the name
// that the displaced file now has, before unlinking it.
func ReadOnlyBinders(path string) []int {
	var binders []int
	bound := map[string]bool{} // by mount namespace
	for _, pid := range numbersIn("/proc") {
		namespace, err := os.Readlink(procPath(pid, "ns/mnt"))
		if err != nil {
			continue
		}
		if _, known := bound[namespace]; !known {
			table, err := os.ReadFile(procPath(pid, "mountinfo"))
			if err != nil {
				continue
			}
			bound[namespace] = readOnlyAt(string(table), path)
		}
		if bound[namespace] {
			binders = append(binders, pid)
		}
	}
	return binders
}

var mountEscapes = strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`)

// readOnlyAt reports whether the topmost mount at path in a mountinfo table is read-only.
func readOnlyAt(table, path string) bool {
	const mountPoint, options = 4, 5
	escaped, readOnly := mountEscapes.Replace(path), false
	for line := range strings.Lines(table) {
		if fields := strings.Split(line, " "); len(fields) > options && fields[mountPoint] == escaped {
			access, _, _ := strings.Cut(fields[options], ",")
			readOnly = access == "ro"
		}
	}
	return readOnly
}
