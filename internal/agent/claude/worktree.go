package claude

import (
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

func removesWorktree(call agent.Call) bool {
	return call.Tool == "ExitWorktree" && gjson.Get(call.Input, "action").Str == "remove"
}

// pendingCall reads a call that has not run yet. ExitWorktree names no folder: it removes the one that the session is in.
func pendingCall(payload rawjson.Fields, dir string) agent.Call {
	call := payloadRequest(payload, dir)
	if removesWorktree(call) {
		call.Removes = agent.Absolute("", linkedWorktree(dir))
	}
	return call
}

// linkedWorktree is the top of the linked worktree that holds dir, or "".
func linkedWorktree(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			if info.IsDir() {
				return ""
			}
			return dir
		}
	}
	return ""
}
