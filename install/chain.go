package install

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// chainedSuffix makes the name of the folder that holds hooks which coco
// cannot add a line to. Lying beside the hooks folder, it keeps their "../" paths right.
const chainedSuffix = ".before-coco"

// planChain moves a hook aside under its own name, and puts one in its place that runs both.
func (p *planner) planChain(hooks hooksFolder, path, hook, line string) {
	reason := whyHookStays(&p.draft, hooks.dir, path)
	if reason != "" {
		p.askForLine(path, hook, reason)
		return
	}
	folder := hooks.dir + chainedSuffix
	moved := filepath.Join(folder, filepath.Base(path))
	earlier := p.read(moved)
	if earlier.exists() && earlier != p.read(path) {
		// Whatever wrote the hook has written it again. The earlier one may be the only copy.
		p.write(moved+"."+checksum(earlier)[:8], earlier, "an older hook, not run")
	}
	p.write(moved, p.read(path), "your hook, which still runs")
	p.planWrapper(hooks, path, moved, line)
}

// planRechain renews a wrapper, or puts back a hook that turns out to need its place.
func (p *planner) planRechain(hooks hooksFolder, path, hook, line string) {
	moved := chainedBy(path, p.read(path))
	reason := whyHookStays(&p.draft, hooks.dir, moved)
	if reason != "" {
		p.planUnchain(path, p.read(path))
		p.askForLine(path, hook, reason)
		return
	}
	p.planWrapper(hooks, path, moved, line)
}

func (p *planner) planWrapper(hooks hooksFolder, path, moved, line string) {
	for _, name := range neighbours(hooks.dir) {
		link := filepath.Join(filepath.Dir(moved), name)
		if os.PathSeparator == '/' && !isDir(link) && !p.read(link).exists() {
			p.write(link, neighbourLink(link), "a link for your hook")
		}
	}
	p.write(path, wrapper(hooks, moved, line), "git hook")
}

func neighbourLink(path string) file {
	hooks := strings.TrimSuffix(filepath.Base(filepath.Dir(path)), chainedSuffix)
	return file{os.ModeSymlink, filepath.Join("..", hooks, filepath.Base(path))}
}

const wrapperStart = `earlier="${0%/*}"/../`

func wrapper(hooks hooksFolder, moved, line string) file {
	name := quotedPath(filepath.Base(hooks.dir) + chainedSuffix + "/" + filepath.Base(moved))
	return script(shebang + block(line, wrapperStart+name, `if [ -x "$earlier" ]; then exec "$earlier" "$@"; fi`))
}

func isWrapper(f file) bool {
	return strings.Contains(f.data, "\n"+wrapperStart) && isEmptyScript(withoutBlocks(f.data))
}

func isChained(path string) bool { return strings.HasSuffix(filepath.Dir(path), chainedSuffix) }

// chainedBy returns the hook that a wrapper runs. Another tool may have renamed the wrapper.
func chainedBy(wrapperPath string, f file) string {
	return filepath.Join(filepath.Dir(wrapperPath)+chainedSuffix, path.Base(assignedText(f.data, "earlier")))
}

func (p *planner) planUnchain(path string, wrapper file) {
	moved := chainedBy(path, wrapper)
	p.write(path, p.read(moved), "your hook, back in its place")
	p.write(moved, file{}, "moved back")
	beside, _ := os.ReadDir(filepath.Dir(moved))
	for _, neighbour := range beside {
		link := filepath.Join(filepath.Dir(moved), neighbour.Name())
		if !neighbour.IsDir() && p.read(link) == neighbourLink(link) {
			p.write(link, file{}, "a link that coco made")
		}
	}
}

// noteDisplacedHooks names the user's hooks that uninstall cannot put back, as something else has taken their place.
func (p *planner) noteDisplacedHooks() {
	folder := resolved(defaultHooksDir(p.ws)) + chainedSuffix
	left, _ := os.ReadDir(folder)
	for _, entry := range left {
		path := filepath.Join(folder, entry.Name())
		switch {
		case entry.IsDir() || !p.read(path).exists():
		case p.read(path) == neighbourLink(path):
			p.write(path, file{}, "a link that coco made")
		default:
			p.notef("%s is not run by anything, and stays.", shown(p.ws, path))
		}
	}
}
