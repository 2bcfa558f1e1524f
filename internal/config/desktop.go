package config

// Desktop configures notifications and sinks, whose keys are at the top level.
type Desktop struct{}

func defaultDesktop() Desktop { return Desktop{} }
