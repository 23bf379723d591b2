package install

import (
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/workspace"
	"coco/templates"
)

// planRemoval takes coco's part out of one file.
func (p *planner) planRemoval(path string) {
	current := p.read(path)
	if isWrapper(current) {
		p.planUnchain(path, current)
		return
	}
	if !current.exists() || current.isLink() {
		return
	}
	rest, err := p.record.without(path, current)
	p.fail(err)
	purpose := "all of it was coco's"
	if rest.exists() {
		purpose = "coco's part taken out"
	}
	if rest != current {
		p.write(path, rest, purpose)
	} else if p.at(path).before == current && (isSkill(path) || strings.HasPrefix(current.data, pluginMark) || filepath.Base(path) == workspace.ConfigFile) {
		p.notef("%s has been edited, and stays.", shown(p.ws, path))
	}
}

// without returns a file as it would be had coco never been installed.
func (r *record) without(path string, current file) (file, error) {
	if was, known := r.original(path, current); known || !current.exists() {
		return was, nil
	}
	content, save := current.text()
	switch {
	case strings.HasSuffix(path, ".json"):
		return settingsWithout(path, current)
	case isUneditedPlugin(content), content == templates.Config, path == filepath.Join(r.base, binaryPointer),
		slices.ContainsFunc(everySkill(), func(skill templates.Skill) bool { return skill.Content == content }):
		return file{}, nil
	}
	rest := withoutBlocks(content)
	switch {
	case rest == content:
		return current, nil
	case isEmptyScript(rest):
		return file{}, nil
	case isLFSHook(rest):
		return save(strings.TrimSpace(rest) + "\n"), nil
	default:
		return save(rest), nil
	}
}
