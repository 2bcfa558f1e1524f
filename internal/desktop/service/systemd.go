package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"trustwatch/deploy"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

const (
	daemonUnit    = "trustwatchd.service"
	trayUnit      = "trustwatch-tray.service"
	gateUnit      = "trustwatch-gate.service"
	trayAutostart = "trustwatch-tray.desktop"

	statePatience = 5 * time.Second // on a hung bus, systemctl itself waits for 90
)

// GateInstalled reports whether the gate's unit is where a package or an administrator would put it.
func GateInstalled() bool {
	return slices.ContainsFunc([]string{"/etc", "/run", "/usr/local/lib", "/usr/lib", "/lib"}, func(prefix string) bool {
		return safefs.Exists(filepath.Join(prefix, "systemd", "system", gateUnit))
	})
}

type systemd struct {
	configHome string
	run        runner
}

func (s systemd) systemctl(ctx context.Context, args ...string) (string, error) {
	return s.run(ctx, "systemctl", append([]string{"--user"}, args...)...)
}

func (s systemd) unitPath(unit string) string {
	return filepath.Join(s.configHome, "systemd", "user", unit)
}

func (s systemd) autostartPath() string {
	return filepath.Join(s.configHome, "autostart", trayAutostart)
}

func (systemd) Logs() string { return "journalctl --user -u trustwatchd -e" }

func (s systemd) State(ctx context.Context) (State, error) {
	ctx, cancel := context.WithTimeout(ctx, statePatience)
	defer cancel()
	output, err := s.systemctl(ctx, "show", "--property=UnitFileState,MainPID", daemonUnit)
	if ctx.Err() != nil {
		return State{}, errors.New("systemd does not answer")
	} else if err != nil {
		return State{}, fmt.Errorf("there is no systemd user session here (%w)", err)
	}
	var state State
	for line := range strings.Lines(output) {
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), "="); name {
		case "UnitFileState":
			state.Enabled = value == "enabled"
		case "MainPID":
			state.PID, _ = strconv.Atoi(value)
		}
	}
	return state, nil
}

func (s systemd) Install(ctx context.Context, programs Programs) ([]string, error) {
	if _, err := s.State(ctx); err != nil {
		return nil, fmt.Errorf("%w\nLog in as this user directly, not through su or sudo, "+
			"or have your own supervisor run `trustwatchd DIR`", err)
	}
	// Every file is in place before the daemon first looks at the home directory.
	written := []string{s.unitPath(daemonUnit)}
	if err := s.enable(ctx, daemonUnit, programs.Daemon); err != nil {
		return nil, err
	}
	if programs.Tray == "" {
		if _, err := s.remove(ctx, trayUnit, s.autostartPath()); err != nil {
			return written, err
		}
	} else {
		if err := s.enable(ctx, trayUnit, programs.Tray); err != nil {
			return written, err
		}
		if err := writeUnit(s.autostartPath(), embedded("xdg/"+trayAutostart)); err != nil {
			return written, err
		}
		written = append(written, s.unitPath(trayUnit), s.autostartPath())
	}
	if _, err := s.systemctl(ctx, "restart", daemonUnit); err != nil {
		return written, fmt.Errorf("trustwatchd did not start; `%s` says why", s.Logs())
	}
	if programs.Tray != "" && (os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "") {
		if _, err := s.systemctl(ctx, "restart", trayUnit); err != nil {
			return written, err
		}
	}
	return written, nil
}

// enable names the unit by its path, so that systemd finds it even when its
// XDG_CONFIG_HOME is not the shell's.
func (s systemd) enable(ctx context.Context, unit, program string) error {
	content, err := systemdUnit(unit, program, locations())
	if err != nil {
		return err
	}
	if err := writeUnit(s.unitPath(unit), content); err != nil {
		return err
	}
	_, err = s.systemctl(ctx, "enable", s.unitPath(unit))
	return err
}

func (s systemd) Uninstall(ctx context.Context) ([]string, error) {
	tray, err := s.remove(ctx, trayUnit, s.autostartPath())
	if err != nil {
		return tray, err
	}
	daemon, err := s.remove(ctx, daemonUnit)
	return append(daemon, tray...), err
}

func (s systemd) remove(ctx context.Context, unit string, companions ...string) ([]string, error) {
	if !safefs.Exists(s.unitPath(unit)) {
		return removeUnits(companions...)
	}
	for _, verb := range []string{"stop", "disable"} {
		if _, err := s.systemctl(ctx, verb, unit); err != nil {
			return nil, err
		}
	}
	removed, err := removeUnits(append([]string{s.unitPath(unit)}, companions...)...)
	if err == nil {
		_, err = s.systemctl(ctx, "daemon-reload")
	}
	return removed, err
}

// systemdUnit is the shipped unit with the program's real path and the user's locations.
func systemdUnit(unit, program string, environment []variable) (string, error) {
	if !utf8.ValidString(program) || strings.ContainsAny(program, `"'\`) ||
		strings.ContainsFunc(program, unicode.IsControl) {
		return "", fmt.Errorf("systemd cannot run %s; move it to a path without quotes, "+
			"backslashes or control characters", display.Path(program))
	}
	shipped := "/usr/bin/" + strings.TrimSuffix(unit, ".service")
	start := "ExecStart=" + systemdQuote(program)
	for _, v := range environment {
		start += "\nEnvironment=" + systemdQuote(v.name+"="+v.value)
	}
	return strings.NewReplacer(
		"ExecStart="+shipped, start,
		"ConditionFileIsExecutable="+shipped, "ConditionFileIsExecutable="+escapeSpecifiers(program),
	).Replace(embedded("systemd/" + unit)), nil
}

// systemdQuote relies on systemd reading the same C escapes that Go writes.
func systemdQuote(word string) string { return strconv.Quote(escapeSpecifiers(word)) }

func escapeSpecifiers(s string) string { return strings.ReplaceAll(s, "%", "%%") }

func embedded(name string) string {
	content, err := deploy.Files.ReadFile(name)
	if err != nil {
		panic(err) // the names are constants, and the files are compiled in
	}
	return string(content)
}
