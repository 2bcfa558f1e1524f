package daemon

func (d *daemon) startGate() (hooks, error) { return hooks{}, nil }
