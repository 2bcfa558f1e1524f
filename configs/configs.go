// Package configs embeds the data files that ship inside the binaries.
package configs

import _ "embed"

// HandoffPaths is the built-in catalogue, as YAML.
//
//go:embed handoff-paths.yaml
var HandoffPaths string
