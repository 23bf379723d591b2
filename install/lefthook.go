package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v2"

	"coco/internal/workspace"
)

// lefthook rewrites its hooks at will, so coco joins it through its personal settings file.

func isLefthooks(hook string) bool { return strings.Contains(hook, "call_lefthook") }

// lefthookFiles lists the names that lefthook looks for; the variant is "" or "-local".
func lefthookFiles(tree *workspace.Workspace, variant string) []string {
	var paths []string
	for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
		for _, stem := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
			paths = append(paths, tree.Abs(stem+variant+extension))
		}
	}
	return paths
}

func firstExisting(paths []string) string {
	i := slices.IndexFunc(paths, workspace.Exists)
	if i >= 0 {
		return paths[i]
	}
	return ""
}

// lefthookWillTake reports whether a later `lefthook install` would replace the hook.
func lefthookWillTake(d *draft, tree *workspace.Workspace, hook string) bool {
	main := firstExisting(lefthookFiles(tree, ""))
	if main == "" {
		return false
	}
	for line := range strings.Lines(d.text(resolved(main))) {
		if strings.HasPrefix(strings.TrimLeft(line, ` "[`), hook) {
			return true
		}
	}
	return false
}

func lefthookLocalFile(tree *workspace.Workspace) string {
	local := firstExisting(lefthookFiles(tree, "-local"))
	if local != "" {
		return resolved(local)
	}
	main := firstExisting(lefthookFiles(tree, ""))
	if main != "" {
		return strings.TrimSuffix(main, filepath.Ext(main)) + "-local.yml"
	}
	return tree.Abs("lefthook-local.yml")
}

func (p *planner) planLefthook(tree *workspace.Workspace, hook string) {
	path := lefthookLocalFile(tree)
	content, save := p.read(path).text()
	p.planPointer()
	args := ""
	if hook == "post-checkout" {
		args = " {1} {2} {3}"
	}
	run := lefthookLine(hook, args)
	earlier := lineWith(content, gitHookCall(hook))
	if earlier != "" {
		if strings.HasPrefix(earlier, gitHookStart) {
			p.write(path, save(strings.Replace(content, earlier, run, 1)), "git hook, through lefthook")
		}
		return
	}
	edited := withLefthookCommand(content, hook, run)
	if !strings.HasPrefix(filepath.Ext(path), ".y") || lefthookCommand(edited, hook) != run {
		p.step(Step{fmt.Sprintf("coco cannot edit %s. Give its %s hook a command that runs:", shown(p.ws, path), hook), "coco " + gitHookCall(hook) + args})
		return
	}
	p.setHidden(tree, path, p.canHide(tree, path, true))
	p.write(path, save(edited), "git hook, through lefthook")
}

// lefthookLine is gitHookLine without double quotes, as lefthook on Windows puts
// it inside a pair of its own. With no IFS and no globbing, a variable stays one word.
func lefthookLine(hook, args string) string {
	return gitHookStart + "IFS=; set -f; coco=$(cat $(git rev-parse --git-common-dir)/" + binaryPointer + "); [ -x ${coco:-/nowhere} ] || coco=coco; " +
		"said=$($coco " + gitHookCall(hook) + args + ` 2>&1) && [ ${said:+any} ] && printf '%s\n' $said >&3) || :`
}

// withLefthookCommand adds as much of "<hook>: commands: coco: run:" as is missing.
func withLefthookCommand(content, hook, run string) string {
	lines := slices.Collect(strings.Lines(endingInNewline(content)))
	missing := []string{hook + ":", "commands:", "coco:", "run: |-", run}
	at, indent := len(lines), ""
	for from, to := 0, len(lines); len(missing) > 3; missing = missing[1:] {
		i := slices.IndexFunc(lines[from:to], func(line string) bool { return withoutComment(line) == indent+missing[0] })
		if i < 0 {
			break
		}
		from += i + 1
		at = from
		indent, to = yamlChildren(lines, from, indent)
	}
	for i := range missing {
		missing[i] = indent + strings.Repeat("  ", i) + missing[i]
	}
	return strings.Join(slices.Insert(lines, at, block(missing...)), "")
}

func withoutComment(line string) string {
	before, _, _ := strings.Cut(line, "#")
	return strings.TrimRight(before, " \t\r\n")
}

// yamlChildren gives the indent and the end of the lines that belong to the key above from.
func yamlChildren(lines []string, from int, parent string) (indent string, end int) {
	for end = from; end < len(lines); end++ {
		line := withoutComment(lines[end])
		own := line[:len(line)-len(strings.TrimLeft(line, " "))]
		if line != "" && len(own) <= len(parent) {
			break
		}
		if indent == "" {
			indent = own
		}
	}
	if indent == "" {
		indent = parent + "  "
	}
	return indent, end
}

// lefthookCommand reads coco's command back, which proves that an edit left sound YAML.
func lefthookCommand(content, hook string) string {
	var settings map[string]any
	if yaml.UnmarshalStrict([]byte(content), &settings) != nil {
		return ""
	}
	value := settings[hook]
	for _, key := range []string{"commands", "coco", "run"} {
		mapping, _ := value.(map[any]any)
		value = mapping[key]
	}
	run, _ := value.(string)
	return run
}
