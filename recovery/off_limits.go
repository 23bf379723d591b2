package recovery

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/agent/registry"
	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/workspace"
)

// offLimits are the paths that no task file may write, since git, an agent or coco would run or obey what is there.
// All are folded, as a disk may take several spellings for one.
type offLimits struct {
	// anywhere count at any depth, for an agent may be started in any folder. here are from the top of the work tree.
	anywhere, here []string
}

func (s Site) offLimits() (offLimits, error) {
	names := []string{workspace.FolderName, ".agents", ".mcp.json", ".vscode", ".husky", ".githooks", ".lefthook", ".pre-commit-config.yaml"}
	for _, stem := range []string{"lefthook", ".lefthook", ".config/lefthook", "lefthook-local", ".lefthook-local", ".config/lefthook-local"} {
		names = append(names, stem+".yml", stem+".yaml", stem+".toml", stem+".json")
	}
	for _, setup := range registry.Setups() {
		names = slices.Concat(names, setup.ProjectSigns, setup.Files(), []string{setup.SkillsDir, setup.OwnSkillsDir})
	}
	// CLAUDE.md and its like are prose, which is work like any other.
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || strings.HasSuffix(name, ".md") })
	paths, err := s.git().OwnFiles()
	var limits offLimits
	for _, name := range distinct(names) {
		limits.anywhere, paths = append(limits.anywhere, fold(name)), append(paths, s.Workspace.Abs(name))
	}
	for _, path := range withLinkTargets(paths) {
		if name, isInside := s.Workspace.Rel(path); isInside && name != "." {
			limits.here = append(limits.here, fold(name))
		}
	}
	return limits, err
}

// withLinkTargets adds where the symlinks at and below some paths lead, as a hook is often a link to a tracked script.
func withLinkTargets(paths []string) []string {
	const maxVisited = 20_000
	var speller disk.Speller
	visited := 0
	for i := 0; i < len(paths); i++ {
		paths[i] = speller.Real(paths[i])
		_ = filepath.WalkDir(paths[i], func(path string, entry fs.DirEntry, err error) error {
			if visited++; err != nil || visited > maxVisited || workspace.Exists(filepath.Join(path, ".git")) {
				return fs.SkipDir
			}
			if entry.Type()&fs.ModeSymlink == 0 {
				return nil
			}
			target, _ := os.Readlink(path) // if it has just gone, its folder is off limits for nothing
			if !filepath.IsAbs(target) {
				target = filepath.Join(filepath.Dir(path), target)
			}
			if target = speller.Real(filepath.Clean(target)); !slices.Contains(paths, target) {
				paths = append(paths, target)
			}
			return nil
		})
	}
	return paths
}

// fold also drops what NTFS and HFS+ pass over in a name.
func fold(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
	for i, part := range parts {
		parts[i] = git.FoldName(part)
	}
	return "/" + strings.Join(parts, "/") + "/"
}

// has is also true of a file or a link in the place of a folder that leads to such a path.
func (l offLimits) has(name string) bool {
	folded := fold(name)
	return hasShortName(folded) || slices.ContainsFunc(l.anywhere, func(limit string) bool {
		first, _, _ := strings.Cut(limit[1:], "/")
		return strings.Contains(folded, limit) || strings.HasSuffix(folded, "/"+first+"/")
	}) || slices.ContainsFunc(l.here, func(limit string) bool {
		return strings.HasPrefix(folded, limit) || strings.HasPrefix(limit, folded)
	})
}

// hasShortName recognises a name such as CLAUDE~1, which on Windows may stand for any other.
func hasShortName(folded string) bool {
	for part := range strings.SplitSeq(folded, "/") {
		stem, _, _ := strings.Cut(part, ".")
		if _, number, found := strings.Cut(stem, "~"); found && len(stem) <= 8 && number != "" && strings.Trim(number, "0123456789") == "" {
			return true
		}
	}
	return false
}
