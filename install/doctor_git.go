package install

import (
	"path/filepath"
	"strings"

	"coco/internal/program"
)

func (d *doctor) checkGitHooks() {
	site, err := findHookSite(d.ws)
	if err != nil {
		d.faultf("correct git's settings", "%v", err)
		return
	}
	for _, hook := range gitHookNames() {
		d.checkGitHook(site, hook)
	}
}

func (d *doctor) checkGitHook(site hookSite, hook string) {
	var disk draft
	path, first := site.script(&disk, hook), filepath.Join(site.dir, hook)
	if site.husky {
		first = filepath.Join(site.dir, "_", hook)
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
	generated := strings.HasPrefix(line, gitHookStart)
	switch binary := namedBinary(line); {
	case line == "" && site.foreign != "":
		d.faultf("add this near the top of "+shown(d.ws, path)+":", "%s does not run coco, as %s", hook, site.foreign)
		d.checks[len(d.checks)-1].Line = manualLine(hook)
	case line == "":
		d.faultf(reinstall, "%s does not run coco; another tool may have replaced %s", hook, shown(d.ws, first))
	case holder == path && endsBefore(disk.text(resolved(path)), line):
		d.faultf("move coco's lines to the top", "%s ends before it gets to coco", shown(d.ws, path))
	case !site.husky && missingLFSHook(&disk, path) != "":
		d.faultf(reinstall+", then `git lfs install`", "Git LFS could not add its hooks, as %s was in the way", shown(d.ws, path))
	case site.husky && !exists(first):
		d.faultf("run `npx husky`", "husky is not set up in this work tree, so git runs no %s hook", hook)
	case !isRunnable(first):
		d.faultf("run `chmod +x "+shown(d.ws, first)+"`", "git skips %s, which is not executable", shown(d.ws, first))
	case !site.husky && !isRunnable(path):
		d.faultf("run `chmod +x "+shown(d.ws, path)+"`", "%s is skipped, as it is not executable", shown(d.ws, path))
	case binary != "" && !isRunnable(binary):
		d.faultf(reinstall, "%s runs %s, which is gone or not executable", hook, binary)
	case generated && !lineReachesCoco(line, hook, d.ws.Root):
		d.faultf(reinstall, "the line in %s finds no working coco", shown(d.ws, holder))
	case !generated && !strings.Contains(line, "/coco") && program.Find("coco") == "":
		d.faultf("put coco on PATH", "%s calls coco by name, and it is not on PATH", shown(d.ws, holder))
	default:
		d.okf("%s runs coco, from %s", hook, shown(d.ws, holder))
	}
}
