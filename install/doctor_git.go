package install

import (
	"path/filepath"
	"strings"

	"coco/internal/program"
	"coco/internal/workspace"
)

func (d *doctor) checkGitHooks() {
	hooks, err := findHooksFolder(d.ws)
	if err != nil {
		d.faultf("correct git's settings", "%v", err)
		return
	}
	for _, hook := range gitHookNames() {
		d.checkGitHook(hooks, hook)
	}
}

func (d *doctor) checkGitHook(hooks hooksFolder, hook string) {
	configured := findConfigHooks(d.ws, hook)
	if configured.command != "" {
		d.checkLineOfTheirs(hook, configured.command, "git's setting "+configured.setting)
		return
	}
	var disk draft
	path, first := hooks.script(&disk, hook), filepath.Join(hooks.dir, hook)
	if hooks.husky {
		first = filepath.Join(hooks.dir, "_", hook)
	}
	holder := path
	if runsAsPlugin(&disk, d.ws, path, hook) {
		holder, path = d.ws.Abs(preCommitSettings), first
	}
	if isLefthooks(disk.text(resolved(path))) {
		holder, path = lefthookLocalFile(d.ws), first
	}
	line := lineWith(disk.text(resolved(holder)), gitHookCall(hook))
	if filepath.Base(holder) == preCommitSettings {
		line = pluginID(hook)
	}
	binary, leftAlone := namedBinary(line), hooks.foreign
	current := disk.read(path)
	if leftAlone == "" && current.exists() && !hooks.husky && !takesLine(current) {
		leftAlone = whyHookStays(&disk, hooks.dir, path)
	}
	switch {
	case line == "" && leftAlone != "":
		how, paste := manualWay(d.ws, hook)
		d.faultf("coco leaves "+shown(d.ws, path)+" alone; "+how, "%s does not run coco, as %s", hook, leftAlone)
		d.checks[len(d.checks)-1].Line = paste
	case isWrapper(current) && whyHookStays(&disk, hooks.dir, chainedBy(path, current)) != "":
		d.faultf(reinstall+", which puts it back", "your %s hook was moved, and may not work as it did", hook)
	case line == "":
		d.faultf(reinstall, "%s does not run coco; another tool may have replaced %s", hook, shown(d.ws, first))
	case holder == path && endsBefore(disk.text(resolved(path)), line):
		d.faultf("move coco's lines to the top", "%s ends before it gets to coco", shown(d.ws, path))
	case !hooks.husky && missingLFSHook(&disk, path) != "":
		d.faultf(reinstall+", then `git lfs install`", "Git LFS could not add its hooks, as %s was in the way", shown(d.ws, path))
	case hooks.husky && !workspace.Exists(first):
		d.faultf("run `npx husky`", "husky is not set up in this work tree, so git runs no %s hook", hook)
	case !isRunnable(first):
		d.faultf("run `chmod +x "+shown(d.ws, first)+"`", "git skips %s, which is not executable", shown(d.ws, first))
	case !hooks.husky && !isRunnable(path):
		d.faultf("run `chmod +x "+shown(d.ws, path)+"`", "%s is skipped, as it is not executable", shown(d.ws, path))
	case binary != "" && !isRunnable(binary):
		d.faultf(reinstall, "%s runs %s, which is gone or not executable", hook, binary)
	case !strings.HasPrefix(line, gitHookStart):
		d.checkLineOfTheirs(hook, line, shown(d.ws, holder))
	case !lineReachesCoco(d.ws, line, hook):
		d.faultf(reinstall, "the line in %s finds no working coco", shown(d.ws, holder))
	default:
		d.okf("%s runs coco, from %s", hook, shown(d.ws, holder))
	}
}

// checkLineOfTheirs does not run the line, which may do more than call coco.
func (d *doctor) checkLineOfTheirs(hook, line, holder string) {
	if !strings.Contains(line, "/coco") && program.Find("coco") == "" {
		d.faultf("put coco on PATH", "%s calls coco by name, and it is not on PATH", holder)
		return
	}
	d.okf("%s runs coco, from %s", hook, holder)
}
