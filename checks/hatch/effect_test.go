package hatch

import (
	"testing"

	"coco/internal/agent"
)

func TestEffectOfACommand(t *testing.T) {
	for want, lines := range map[effect][]string{
		looks: {"ls", `grep -E "a|b>" x | head`, "git -C sub --no-pager log", "gh run view 7", "LC_ALL=C cat a 2>&1", "sed -n '1,2p;5p' a"},
		tests: {"go test ./... | tail", "cd web && CI=1 npm test", "pnpm run test", "uv run pytest -q", "python3 -m pytest", "cargo check"},
		writes: {
			"make test", "gofmt -w .", "go generate", "go test -update", "UPDATE_EXPECT=1 cargo test", "npx jest -u", "cargo clippy --fix",
			"go test >out.txt", ">dir/ls", "npm install test", "python3 fmt.py", "git -C sub checkout x", "git -C", "gh pr checkout 7", "git commit -m x",
			`echo "$(make)"`, `echo \"; make; echo \"`, `echo "it's" > a`, "ls # don't\nmake # it's",
		},
	} {
		for _, line := range lines {
			if got := effectOf(agent.Call{Kind: agent.Shell, Command: line}); got != want {
				t.Errorf("%q has effect %d, want %d", line, got, want)
			}
		}
	}
}
