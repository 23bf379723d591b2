package install

import (
	"fmt"
	"strings"

	"coco/internal/git"
	"coco/internal/shell"
	"coco/internal/workspace"
)

// configHooks is what a git that runs hooks from its settings has for one hook.
// They run beside the hooks folder's, so they suit a hook that coco must leave alone.
type configHooks struct {
	supported bool
	// setting and command are those of the one that runs coco, if any.
	setting, command string
}

func findConfigHooks(tree *workspace.Workspace, hook string) configHooks {
	// With one hook made up for the question, only an older git fails.
	repo := git.Open(tree)
	listed, err := repo.Run("-c", "hook.coco-probe.event="+hook, "-c", "hook.coco-probe.command=:", "hook", "list", "-z", hook)
	if err != nil {
		return configHooks{}
	}
	for name := range strings.SplitSeq(listed, "\x00") {
		if name == "" || strings.Contains(name, "\t") { // a tab follows "disabled"
			continue
		}
		setting := "hook." + name + ".command"
		command, _ := repo.Run("config", "--get", setting)
		if strings.Contains(command, "coco") && strings.Contains(command, gitHookCall(hook)) {
			return configHooks{true, setting, command}
		}
	}
	return configHooks{supported: true}
}

// manualLine is for a person to add to a shell hook. In a repository without coco it does nothing.
func manualLine(hook string) string {
	return "! command -v coco >/dev/null || coco " + gitHookCall(hook) + ` "$@" || :`
}

// manualWay tells a person how to have a hook run coco, and what to paste.
func manualWay(tree *workspace.Workspace, hook string) (how, line string) {
	if !findConfigHooks(tree, hook).supported {
		return "have it run this near its top:", manualLine(hook)
	}
	set := "git config hook." + pluginID(hook)
	return "have git run coco beside it:", fmt.Sprintf("%[1]s.command %[2]s && %[1]s.event %[3]s", set, shell.Quote(manualLine(hook)), hook)
}
