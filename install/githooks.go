package install

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/workspace"
)

const (
	shebang = "#!/bin/sh\n"
	// chainedSuffix makes the name of the folder that holds hooks which coco
	// cannot add a line to. Lying beside the hooks folder, it keeps their "../" paths right.
	chainedSuffix = ".before-coco"
	// lfsReads is how much of a hook Git LFS compares with its own.
	lfsReads = 1024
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
	return "if command -v coco >/dev/null; then coco " + gitHookCall(hook) + ` "$@" </dev/null || :; fi`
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
	default:
		p.planChain(site, path, line)
	}
}

func (p *planner) planPointer() {
	p.write(filepath.Join(p.ws.CommonDir, binaryPointer), plainFile(filepath.ToSlash(p.binary)+"\n"), "coco's path, for the git hooks")
}

func isExecutable(f file) bool { return f.mode&0o100 != 0 || (os.PathSeparator != '/' && f.exists()) }

func isEmptyScript(content string) bool {
	return strings.TrimSpace(strings.TrimPrefix(content, shebang)) == ""
}

func isShellScript(content string) bool {
	first, _, _ := strings.Cut(content, "\n")
	interpreter, found := strings.CutPrefix(first, "#!")
	words := strings.Fields(interpreter)
	if len(words) > 1 && path.Base(words[0]) == "env" {
		words = words[1:]
	}
	return found && len(words) > 0 && slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, path.Base(words[0]))
}

// atTopOfScript goes before anything that could exit, and leaves the script's last status its own.
func atTopOfScript(content, marked string) string {
	at, end := 0, 0
	for line := range strings.Lines(content) {
		first := end == 0
		end += len(line)
		// Older husky scripts begin by running themselves again.
		if (first && strings.HasPrefix(line, "#!")) || (strings.HasPrefix(line, ". ") && strings.Contains(line, "/husky.sh")) {
			at = end
		}
	}
	return endingInNewline(content[:at]) + marked + content[at:]
}

func isLFSHook(content string) bool {
	lines := strings.Split(strings.TrimSpace(content), "\n")
	return len(lines) == 3 && strings.HasPrefix(lines[1], "command -v git-lfs") && strings.HasPrefix(lines[2], "git lfs ")
}

// besideLFS puts coco's line past the part that Git LFS reads. Otherwise `git
// lfs install` would no longer know its hook, and fail.
func besideLFS(content, line string) string {
	content = strings.TrimSpace(content) + "\n"
	padding := strings.Repeat(" ", max(lfsReads-len(content), 0))
	return content + padding + "\n" + block("status=$? # the blank line above lets Git LFS recognise its hook", line, `(exit "$status")`)
}

// planChain moves a hook aside under its own name, and puts one in its place that runs both.
func (p *planner) planChain(site hookSite, path, line string) {
	folder := site.dir + chainedSuffix
	moved := filepath.Join(folder, filepath.Base(path))
	if earlier := p.read(moved); earlier.exists() && earlier != p.read(path) {
		// Whatever wrote the hook has written it again. The earlier one may be the only copy.
		p.write(moved+"."+checksum(earlier)[:8], earlier, "an earlier hook, no longer run")
	}
	p.write(moved, p.read(path), "your hook, which still runs")
	neighbours, _ := os.ReadDir(site.dir)
	for _, neighbour := range neighbours {
		name := neighbour.Name()
		link := filepath.Join(folder, name)
		if os.PathSeparator == '/' && !strings.HasSuffix(name, ".sample") && !slices.Contains(gitHookNames(), strings.TrimSuffix(name, ".legacy")) && !p.read(link).exists() {
			p.write(link, neighbourLink(link), "lets your hook find its neighbour")
		}
	}
	p.write(path, wrapper(site, moved, line), "git hook")
}

func neighbourLink(path string) file {
	hooks := strings.TrimSuffix(filepath.Base(filepath.Dir(path)), chainedSuffix)
	return file{os.ModeSymlink, filepath.Join("..", hooks, filepath.Base(path))}
}

const wrapperStart = `earlier="${0%/*}"/../`

func wrapper(site hookSite, moved, line string) file {
	name := shellQuote(filepath.Base(site.dir) + chainedSuffix + "/" + filepath.Base(moved))
	return script(shebang + block(line, wrapperStart+name, `if [ -x "$earlier" ]; then exec "$earlier" "$@"; fi`))
}

func isWrapper(f file) bool {
	return strings.Contains(f.data, "\n"+wrapperStart) && isEmptyScript(withoutBlocks(f.data))
}

func isChained(path string) bool { return strings.HasSuffix(filepath.Dir(path), chainedSuffix) }

// chainedBy returns the hook that a wrapper runs. Another tool may have renamed the wrapper.
func chainedBy(wrapperPath string, f file) string {
	_, rest, _ := strings.Cut(f.data, "\n"+wrapperStart)
	name, _, _ := strings.Cut(rest, "'\n")
	return filepath.Join(filepath.Dir(wrapperPath)+chainedSuffix, path.Base(name))
}
