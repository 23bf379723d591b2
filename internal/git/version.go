package git

import (
	"os/exec"
	"strings"
)

// Version is that of the git on PATH, such as 2.45.1.windows.1, or "" if git does not say.
func Version() string {
	output, _ := exec.Command("git", "version").Output()
	words := strings.Fields(string(output)) // Apple adds a number of its own after it
	if len(words) < 3 || words[1] != "version" {
		return ""
	}
	return words[2]
}
