// Package version says which build of trustwatch this is.
package version

import "runtime/debug"

// release is set by the packaging script, with -ldflags -X.
var release string

// String returns the release, or else what the Go tool recorded of the checkout.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
