package install

import (
	"fmt"
	"path/filepath"
	"strings"

	"coco/internal/workspace"
)

func (p *planner) planGitHooks(tree *workspace.Workspace) {
	hooks, err := findHooksFolder(tree)
	if err != nil {
		p.fail(err)
		return
	}
	for _, hook := range gitHookNames() {
		path := hooks.script(&p.draft, hook)
		configured := findConfigHooks(tree, hook).command != ""
		switch {
		case configured && hooks.foreign != "":
		case hooks.foreign != "":
			p.askForLine(path, hook, hooks.foreign)
		case configured, runsAsPlugin(&p.draft, tree, path, hook):
			p.planRemoval(path)
		case isLefthooks(p.text(path)):
			p.planLefthook(tree, hook)
		default:
			p.planScript(hooks, path, hook)
			if lefthookWillTake(&p.draft, tree, hook) {
				p.planLefthook(tree, hook)
			}
		}
	}
}

func (p *planner) askForLine(path, hook, reason string) {
	if lineWith(p.text(resolved(path)), gitHookCall(hook)) == "" {
		how, line := manualWay(p.ws, hook)
		p.step(Step{fmt.Sprintf("coco left %s alone, as %s. To use coco there, %s", shown(p.ws, path), reason, how), line})
	}
}

func (p *planner) planScript(hooks hooksFolder, path, hook string) {
	current, binary := p.read(path), p.binary
	content, save := current.text()
	if hooks.committable {
		binary = ""
		p.planPointer()
	}
	line := gitHookLine(binary, hook, ` "$@"`)
	runs := hooks.husky || isExecutable(current)
	_, _, marked := findBlock(content)
	const purpose = "git hook"
	switch {
	case isWrapper(current):
		p.planRechain(hooks, path, hook, line)
	case !hooks.husky && missingLFSHook(&p.draft, path) != "":
		p.write(path, script(besideLFS(missingLFSHook(&p.draft, path), line)), purpose+", beside Git LFS")
	case !current.exists():
		p.write(path, script(shebang+block(line)), purpose)
	case !marked && lineWith(p.text(resolved(path)), gitHookCall(hook)) != "": // the user's own line serves
	case runs && isLFSHook(withoutBlocks(content)):
		p.write(path, save(besideLFS(withoutBlocks(content), line)), purpose+", beside Git LFS")
	case marked:
		p.write(path, save(withBlock(content, block(line))), purpose)
	case takesLine(current), hooks.husky && !current.isLink():
		if strings.Contains(current.data, "\r\n") { // a CR would be part of coco's last word, and fail the hook
			content, save = current.verbatim()
		}
		p.write(path, save(atTopOfScript(content, block(line))), purpose)
	case hooks.committable:
		p.askForLine(path, hook, "it is in the work tree and is no executable shell script")
	default:
		p.planChain(hooks, path, hook, line)
	}
}

// takesLine reports whether a hook is a shell script that git runs, which coco can add its line to.
func takesLine(hook file) bool {
	content, _ := hook.text()
	return !hook.isLink() && isExecutable(hook) && isShellScript(content)
}

func (p *planner) planPointer() {
	p.write(filepath.Join(p.ws.CommonDir, binaryPointer), plainFile(filepath.ToSlash(p.binary)+"\n"), "coco's path, for git hooks")
}
