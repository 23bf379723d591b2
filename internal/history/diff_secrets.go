package history

import (
	"coco/internal/history/survey"
	"coco/internal/secret"
)

// mayShowSecret is true of what the guard keeps out of git: a file that git does not track and
// that holds credentials by its name or its content, and a credential that is new in one that it does.
func (c comparison) mayShowSecret(name string, file FileDiff) bool {
	base := c.before[name].Base
	if base == "" && secret.InName(name) {
		return true
	}
	for _, content := range [...][]byte{file.Before.Content, file.After.Content} {
		if c.secrets.In(name, content) == "" {
			continue
		}
		if base == "" {
			return true
		}
		committed, _ := c.content(base) // with none, every credential is new
		if c.secrets.Added(name, committed, content) != "" {
			return true
		}
	}
	return false
}

// learnSecrets reads the withheld files as they are now, and as some steps found and left them.
func (p *Project) learnSecrets(steps []Listed) {
	if p.secrets == nil {
		p.secrets = &secret.Known{}
		for _, place := range p.Places() {
			place.teachPresent(p.secrets)
		}
	}
	for _, step := range steps {
		for _, change := range step.Files {
			step.Place.teach(p.secrets, string(change.Path), change.Before)
			step.Place.teach(p.secrets, string(change.Path), change.After)
		}
	}
}

// teachPresent reads from the disk, as the history may have been told not to hold such a file.
func (h *History) teachPresent(known *secret.Known) {
	if h.tree == nil {
		return
	}
	for name, version := range h.tree.All() {
		if isSourceOfSecrets(name, version) {
			known.LearnFile(name, h.ws.Abs(name))
		}
	}
}

func (h *History) teach(known *secret.Known, name string, version survey.Version) {
	if version.ID == "" || !isSourceOfSecrets(name, version) {
		return
	}
	if content, isHeld := h.blobs.Read(version.ID); isHeld {
		known.Learn(name, content)
	}
}

func isSourceOfSecrets(name string, version survey.Version) bool {
	return version.Base == "" && version.Size <= secret.MaxSettingsBytes && secret.IsWorthLearning(name, version.Ignored || IsOutside(name))
}
