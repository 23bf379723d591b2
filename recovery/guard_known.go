package recovery

import "coco/internal/secret"

// knownSecrets is what the files that stay out of git hold, so that a copy stays out too.
func (w *workTree) knownSecrets() *secret.Known {
	if w.secrets != nil {
		return w.secrets
	}
	w.secrets = w.site.ignoredSecrets()
	for _, change := range w.Changes {
		if change.IsNew() && secret.IsWorthLearning(change.Path, false) {
			w.secrets.LearnFile(change.Path, w.site.Workspace.Abs(change.Path))
		}
	}
	return w.secrets
}

func (s Site) ignoredSecrets() *secret.Known {
	known := &secret.Known{}
	if s.Workspace.IsHome() { // where coco looks only at what git tracks
		return known
	}
	ignored, _ := s.git().IgnoredFiles() // without them, each file is still judged by itself
	for _, path := range ignored {
		if secret.IsWorthLearning(path, true) {
			known.LearnFile(path, s.Workspace.Abs(path))
		}
	}
	return known
}
