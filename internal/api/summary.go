package api

// Scanning counts the directories seen so far in workspaces that are not yet ready.
func (s Status) Scanning() (directories int) {
	for _, workspace := range s.Workspaces {
		if !workspace.Ready {
			directories += workspace.Directories
		}
	}
	return directories
}

// Projects counts the watched directories, leaving out the home directory's own files.
func (s Status) Projects() (count int) {
	for _, workspace := range s.Workspaces {
		if !workspace.Home {
			count++
		}
	}
	return count
}
