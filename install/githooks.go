package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"coco/internal/workspace"
)

func (p *planner) planGitHooks(tree *workspace.Workspace) {
	site, err := findHookSite(tree)
	if err != nil {
		p.fail(err)
		return
	}
	for _, hook := range gitHookNames() {
		path := site.script(&p.draft, hook)
		switch {
		case site.foreign != "":
			p.askForLine(path, hook, site.foreign)
		case runsAsPlugin(&p.draft, tree, path, hook):
			p.planRemoval(path)
		case isLefthooks(p.text(path)):
			p.planLefthook(tree, hook)
		default:
			p.planScript(site, path, hook)
			if lefthookWillTake(&p.draft, tree, hook) {
				p.planLefthook(tree, hook)
			}
		}
	}
}

// manualLine is for a person to add to a shell hook. In a repository without coco it does nothing.
func manualLine(hook string) string {
	return "! command -v coco >/dev/null || coco " + gitHookCall(hook) + ` "$@" || :`
}

func (p *planner) askForLine(path, hook, reason string) {
	if lineWith(p.text(resolved(path)), gitHookCall(hook)) == "" {
		p.step(Step{fmt.Sprintf("coco left %s alone, as %s. Add this near its top:", shown(p.ws, path), reason), manualLine(hook)})
	}
}

func (p *planner) planScript(site hookSite, path, hook string) {
	current, binary := p.read(path), p.binary
	content, save := current.text()
	if site.committable {
		binary = ""
		p.planPointer()
	}
	line := gitHookLine(binary, hook, ` "$@"`)
	runs := site.husky || isExecutable(current)
	_, _, marked := findBlock(content)
	switch purpose := "git hook"; {
	case isWrapper(current):
		p.write(path, wrapper(site, chainedBy(path, current), line), purpose)
	case !site.husky && missingLFSHook(&p.draft, path) != "":
		p.write(path, script(besideLFS(missingLFSHook(&p.draft, path), line)), purpose+", beside Git LFS")
	case !current.exists():
		p.write(path, script(shebang+block(line)), purpose)
	case !marked && lineWith(p.text(resolved(path)), gitHookCall(hook)) != "": // the user's own line serves
	case runs && isLFSHook(withoutBlocks(content)):
		p.write(path, save(besideLFS(withoutBlocks(content), line)), purpose+", beside Git LFS")
	case marked:
		p.write(path, save(withBlock(content, block(line))), purpose)
	case runs && !current.isLink() && (site.husky || isShellScript(content)):
		p.write(path, save(atTopOfScript(content, block(line))), purpose)
	case site.committable:
		p.askForLine(path, hook, "it is in the work tree and is no executable shell script")
	case current.isLink() && slices.Contains(gitHookNames(), filepath.Clean(current.data)):
		p.askForLine(path, hook, "it is a link to another hook")
	default:
		p.planChain(site, path, line)
	}
}

func (p *planner) planPointer() {
	p.write(filepath.Join(p.ws.CommonDir, binaryPointer), plainFile(filepath.ToSlash(p.binary)+"\n"), "coco's path, for git hooks")
}
