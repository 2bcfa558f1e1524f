package daemon

func (d *daemon) startMCP() (hooks, error) { return hooks{}, nil }
