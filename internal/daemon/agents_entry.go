package daemon

func (d *daemon) startAgents() (hooks, error) { return hooks{}, nil }
