package daemon

import (
	"context"

	"trustwatch/internal/api"
	"trustwatch/internal/config"
	"trustwatch/internal/daemon/server"
	"trustwatch/internal/daemon/typed"
	"trustwatch/internal/sys/proc"
)

func (d *daemon) startShells() (hooks, error) {
	catalogue, err := d.config.Catalogue()
	if err != nil {
		return hooks{}, err
	}
	shells := typed.Open(d.guard, d.dirs.Home, catalogue)
	server.Handle(d.server, api.ShellReadyRoute, func(_ context.Context, caller api.ShellCaller) (bool, error) {
		_, underAgent := proc.UnderAgent(caller.PID)
		return !underAgent, nil
	})
	server.Handle(d.server, api.BeforeCommandRoute, shells.Before)
	server.Handle(d.server, api.PromptRoute, shells.Prompt)
	reload := func(loaded config.Config) {
		if catalogue, err := loaded.Catalogue(); err == nil {
			shells.SetCatalogue(catalogue)
		}
	}
	return hooks{reload: reload, stop: shells.Close}, nil
}
