package install

import (
	"os"
	"path/filepath"

	"coco/internal/agent"
	"coco/internal/shell"
)

// profile is a folder from which a client reads its settings when a variable names it.
type profile struct {
	setup agent.Setup
	dir   string
}

// profilesWithoutEntries finds the client's other profiles, which people keep under
// names such as ~/.claude-work. A folder counts once the client has run in it.
func profilesWithoutEntries(setup agent.Setup) []profile {
	if setup.ProfileVariable == "" {
		return nil
	}
	current, _ := userPlace(setup)
	var found []profile
	for _, sessions := range agent.FilesIn(agent.InHome(os.Getenv, "."), setup.HomeSign+"*/"+setup.ProfileSign) {
		other := profile{setup, filepath.Dir(sessions)}
		file := setup.User(other.getenv).File
		if resolved(file) != resolved(current.File) && !runsCoco(file, setup) {
			found = append(found, other)
		}
	}
	return found
}

func (p profile) getenv(name string) string {
	if name == p.setup.ProfileVariable {
		return p.dir
	}
	return os.Getenv(name)
}

func (p profile) gap() string {
	return shown(nil, p.dir) + " looks like another profile of " + p.setup.Title + ", and has no entries for coco"
}

func (p profile) fix() string {
	return "run `coco install --user --agent " + p.setup.Name + "` with " + p.setup.ProfileVariable + "=" + shell.Quote(filepath.ToSlash(p.dir))
}
