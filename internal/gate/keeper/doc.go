// Package keeper is the part of the gate that runs as root. It holds opens in
// the directories that a user's daemon names, asks that daemon, and passes on
// its answer. It reads no file's content and decides nothing.
//
// Each user has fanotify groups of their own, so that closing them releases
// every mark and every waiting open of that user, and nobody else's.
package keeper
