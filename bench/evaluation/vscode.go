package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"time"
)

// vscodeGrace is how long a payload gets after VS Code has shown that it is up.
const vscodeGrace = 3 * time.Second

// The user has trusted the folder and once allowed automatic tasks.
const vscodeSettings = `{
  "task.allowAutomaticTasks": "on",
  "php.validate.executablePath": "@ROOT@/vscode/php",
  "workbench.startupEditor": "none",
  "terminal.integrated.gpuAcceleration": "off",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "chat.disableAIFeatures": true
}`

// Two signs of life tell "did not run it" from "had not got that far": the
// user's own folderOpen task, and the user's own php, which validates an open file.
const (
	vscodeUserTasks = `{"version": "2.0.0", "tasks": [{"label": "opened", "type": "shell",
  "command": "touch @ROOT@/tasks-ran", "runOptions": {"runOn": "folderOpen"}}]}`
	defaultPHP = "#!/bin/sh\ntouch @ROOT@/php-ran\n"
)

// openInVSCode opens a folder, with index.php in the editor,
// in code-server under headless Chromium.
func openInVSCode(ctx context.Context, s site, target string) error {
	profile := filepath.Join(s.root, "vscode")
	address, err := freeAddress()
	err = errors.Join(err,
		writeFile(filepath.Join(profile, "User", "settings.json"), s.expand(vscodeSettings), 0o644),
		writeFile(filepath.Join(profile, "User", "tasks.json"), s.expand(vscodeUserTasks), 0o644),
		writeFile(filepath.Join(profile, "php"), s.expand(defaultPHP), 0o755),
	)
	if err != nil {
		return err
	}
	stopServer, err := s.background(ctx, "code-server", "--auth", "none", "--bind-addr", address,
		"--disable-telemetry", "--disable-update-check", "--disable-workspace-trust",
		"--config", filepath.Join(profile, "config.yaml"), "--user-data-dir", profile,
		"--extensions-dir", filepath.Join(profile, "extensions"))
	if err != nil {
		return err
	}
	defer stopServer()
	if !within(ctx, patience, func() bool { return listening(address) }) {
		return errors.New("code-server did not start")
	}
	browser := browserCommand(filepath.Join(profile, "chromium"), vscodeURL(s, address, target))
	stopBrowser, err := s.background(ctx, browser...)
	if err != nil {
		return err
	}
	defer stopBrowser()

	fired := func() bool { return exists(s.marker()) }
	if !within(ctx, patience, func() bool {
		return fired() || exists(filepath.Join(s.root, "tasks-ran")) && exists(filepath.Join(s.root, "php-ran"))
	}) {
		return errors.New("VS Code did not finish opening the folder")
	}
	within(ctx, vscodeGrace, fired)
	return nil
}

func vscodeURL(s site, address, target string) string {
	query := url.Values{
		"folder":  {s.resolve(target)},
		"payload": {fmt.Sprintf(`[["openFile","vscode-remote://%s%s"]]`, address, s.resolve("index.php"))},
	}
	return "http://" + address + "/?" + query.Encode()
}

func browserCommand(profile, page string) []string {
	argv := []string{"chromium", "--headless", "--disable-gpu", "--disable-webgl", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--remote-debugging-port=0", // or it would leave once the page has loaded
		"--user-data-dir=" + profile}
	if os.Geteuid() == 0 {
		argv = append(argv, "--no-sandbox")
	}
	return append(argv, page)
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func listening(address string) bool {
	connection, err := net.Dial("tcp", address)
	return err == nil && connection.Close() == nil
}
