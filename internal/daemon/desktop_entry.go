package daemon

func (d *daemon) startDesktop() (hooks, error) { return hooks{}, nil }
