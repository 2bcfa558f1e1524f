// Package deploy holds the files that `trustwatch service install` installs.
package deploy

import "embed"

// Files are the units, which name the programs where the packages put them.
//
//go:embed systemd/trustwatchd.service systemd/trustwatch-tray.service xdg/*.desktop launchd/*.plist
var Files embed.FS
