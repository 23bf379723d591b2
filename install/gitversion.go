package install

import (
	"fmt"

	"coco/internal/agent"
	"coco/internal/git"
)

// oldestGit is the oldest version that coco is tested with.
const oldestGit = "2.30"

const upgradeGit = "install a newer git"

// checkGitVersion lets pass a git that does not say its version, as the first real call then names the trouble.
func checkGitVersion() error {
	version := git.Version()
	if version != "" && agent.CompareVersions(version, oldestGit) < 0 {
		return fmt.Errorf("the git on PATH is version %s, and coco needs %s or later", version, oldestGit)
	}
	return nil
}
