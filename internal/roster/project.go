package roster

import (
	"os"
	"path/filepath"

	"coco/internal/agent"
	"coco/internal/workspace"
)

// Project tells which transcripts are of one repository with its worktrees, or of one plain folder.
type Project struct {
	here  *workspace.Workspace
	known map[string]bool // by folder, as many sessions begin in each
}

// ProjectOf is the project that a work tree belongs to.
func ProjectOf(here *workspace.Workspace) Project { return Project{here, map[string]bool{}} }

// Has goes by the folder that a transcript's rows name.
func (p Project) Has(header agent.Header, path string) bool {
	if header.Dir == "" {
		return header.Adapter != nil && filedUnder(p.here, header.Adapter, path) != ""
	}
	if _, isKnown := p.known[header.Dir]; !isKnown {
		p.known[header.Dir] = isIn(p.here, header.Dir)
	}
	return p.known[header.Dir]
}

// isIn reports whether a folder lies in a repository or one of its worktrees, or is that plain folder.
func isIn(here *workspace.Workspace, dir string) bool {
	if !filepath.IsAbs(dir) {
		return false
	}
	if tree, err := workspace.Find(dir); err == nil {
		return tree.CommonDir == here.CommonDir
	}
	return workspace.Plain(dir).Root == here.Root
}

// filedUnder returns the work tree among whose transcripts a client keeps this one, or "".
func filedUnder(here *workspace.Workspace, adapter agent.Adapter, path string) string {
	for _, tree := range here.WorkTrees() {
		if adapter.FiledUnder(tree.Root, path, os.Getenv) {
			return tree.Root
		}
	}
	return ""
}
