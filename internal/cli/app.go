package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"trustwatch/internal/api"
	"trustwatch/internal/config"
	"trustwatch/internal/sys/userdirs"
	"trustwatch/internal/text/display"
)

// app is what every command shares.
type app struct {
	dirs      userdirs.Dirs
	homeError error // why dirs is empty; no command runs then
	client    *api.Client
	palette   display.Palette // for standard output

	warnedStopped sync.Once
}

func newApp() *app {
	dirs, err := userdirs.Find()
	return &app{dirs: dirs, homeError: err, client: api.NewClient(dirs), palette: display.PaletteFor(os.Stdout)}
}

func (a *app) loadConfig() (config.Config, error) { return config.Load(config.Sources{Dirs: a.dirs}) }

// say prints a line of the result. Its arguments must already be safe.
func (a *app) say(format string, args ...any) { fmt.Printf(format+"\n", args...) }

// warn prints a line that is not part of the result.
func (a *app) warn(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "trustwatch: "+format+"\n", args...)
}

// table prints aligned rows of safe cells, under a header if there is one.
func (a *app) table(header []string, rows [][]string) {
	if header != nil {
		rows = append([][]string{header}, rows...)
	}
	for i, line := range display.Table(rows) {
		if i == 0 && header != nil {
			line = a.palette.Dim(line)
		}
		a.say("%s", line)
	}
}

// resolveDir returns a directory's path as the daemon knows it.
func resolveDir(typed string) (string, error) {
	path, err := filepath.Abs(typed)
	return config.Path(path).Resolved(), err
}

// resolveFile is resolveDir for a file, which is not followed if it is a link.
func resolveFile(typed string) (string, error) {
	path, err := filepath.Abs(typed)
	return filepath.Join(config.Path(filepath.Dir(path)).Resolved(), filepath.Base(path)), err
}

// existingDir is resolveDir for a directory that must be there.
func existingDir(typed string) (string, error) {
	dir, err := resolveDir(typed)
	if err != nil {
		return "", err
	}
	return dir, config.Path(dir).CheckDir()
}
